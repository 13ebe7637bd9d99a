"""An event-sourced server for the trick-taking games Trick Call and Deberc."""
