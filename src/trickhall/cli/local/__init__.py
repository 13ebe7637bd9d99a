"""What `trickhall up` keeps on this machine: a data folder and two private servers."""
