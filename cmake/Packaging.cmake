# CPack reads this before it runs the install scripts, which do not see its variables.
set(ENV{GLEN_IS_PACKAGING} ON)
