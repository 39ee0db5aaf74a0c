# Where Debian's Python looks, if the prefix is /usr.
install(DIRECTORY uvasim DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
