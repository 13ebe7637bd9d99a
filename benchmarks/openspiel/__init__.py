"""The expert against OpenSpiel's ISMCTSBot. It is slow, so `make bench` leaves it out."""
