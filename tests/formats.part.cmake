target_sources(peakline_tests PRIVATE fuzz/readers.cpp results/import_test.cpp cli/exchange_test.cpp)
foreach(file IN ITEMS babelstream.txt clpeak.txt clpeak.xml gbench.json nvbench.json peakline.json
                      phoronix.xml table.csv table.md)
  string(REPLACE "." "_" name ${file})
  peakline_embed(peakline_tests ${name} results/fixtures/${file})
endforeach()
