"""The experiments of Shibata et al. 2016 and Yoshino et al. 2013, repeated on KWDLC and WAC."""
