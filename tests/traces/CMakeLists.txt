uvasim_test(RUNS_PROGRAM uvasim_test_program PkgConfig::UvasimSqlite PkgConfig::UvasimZstd)
