target_sources(peakline PRIVATE
  support/csv_reader.cpp
  support/data_folder.cpp
  support/files.cpp
  support/lines.cpp
  support/local_number.cpp
  support/private_folder.cpp
  support/spawn.cpp
  support/text.cpp
  support/units.cpp)
