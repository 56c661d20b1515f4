#include "program.hpp"

int main(int argc, char** argv) { return peakline::detail::peakline_main(argc, argv); }
