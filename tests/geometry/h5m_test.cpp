#include <gmock/gmock.h>

#include <future>

#include "geometry/model/readers/bytes.hpp"
#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;

// Rows 0 and 1 of its sets are volumes 7 and 3, rows 2 to 4 surfaces, and rows 5 and 6 groups.
H5mFile two_cubes() { return H5mFile(two_cubes_sharing_a_surface()); }

std::string hash_of_two_cubes() { return Model(two_cubes_sharing_a_surface()).hash(); }

Model load_h5m(const H5mFile& file) { return load_model("a.h5m", file.bytes()); }

TEST(H5m, GivesVolumesSurfacesSensesAndMaterials) {
  const Model model = load_h5m(two_cubes());
  EXPECT_EQ(model.hash(), hash_of_two_cubes());
  EXPECT_EQ(model.material(7), "steel");
  EXPECT_EQ(model.material(3), "water");
}

TEST(H5m, ClassifiesSetsByEitherTag) {
  for (const char* absent : {"sets/tags/CATEGORY", "tags/GEOM_DIMENSION"}) {
    H5mFile file = two_cubes();
    file.remove(absent);
    const Model model = load_h5m(file);
    EXPECT_EQ(model.hash(), hash_of_two_cubes()) << absent;
    EXPECT_EQ(model.material(7), "steel") << absent;
  }
}

TEST(H5m, TakesTagsThatAreBothDenseAndSparseOrEmpty) {
  H5mFile file = two_cubes();
  file.tables["tags/GLOBAL_ID/id_list"] = {H5mFile::Integers{1, 5000}};
  file.tables["tags/GLOBAL_ID/values"] = {H5mFile::Integers{99, 70}};
  file.integers("tags/GEOM_DIMENSION/id_list").clear();
  file.integers("tags/GEOM_DIMENSION/values").clear();
  const Model model = load_h5m(file);
  EXPECT_EQ(model.next_volume(3, 20), 70);
}

TEST(H5m, TakesMaterialsFromEverySpellingOfAGroup) {
  for (const auto& [name, of_volume, of_complement] : std::vector<std::array<std::string, 3>>{
           {"mat:9/rho:-12.0", "9", ""},
           {"mat_1_rho_1.00", "1", ""},
           {"mat:mat_1", "mat_1", ""},
           {"mat:no-void fuel", "no-void fuel", ""},
           {"mat:a_name_that_fills_all_32_byt", "a_name_that_fills_all_32_byt", ""},
           {"mat:air_comp", "", "air"},
           {"mat:2_comp/rho:-3.1", "", "2"},
           {"mat_4_rho_1.0_comp", "", "4"},
           {"temp:300", "", ""}}) {
    H5mFile file = two_cubes();
    file.names()[5] = name;
    const Model model = load_h5m(file);
    EXPECT_EQ(model.material(7), of_volume) << name;
    EXPECT_EQ(model.material(complement), of_complement) << name;
  }
}

TEST(H5m, TakesAStoredComplementAsVolumeZero) {
  H5mFile file = two_cubes();
  file.names()[1] = "impl_complement";
  const Model model = load_h5m(file);
  EXPECT_FALSE(model.has_volume(3));
  EXPECT_EQ(model.next_volume(7, 20), complement);
}

TEST(H5m, NamesTheCauseAndThePlaceOfDamage) {
  static constexpr const char* corners = "elements/Tri3/connectivity";
  const std::vector<std::pair<void (*)(H5mFile&), const char*>> faults{
      {[](H5mFile& file) { file.integers(corners)[7] = 13; },
       "row 2 of /tstt/elements/Tri3/connectivity: the vertex id 13 is out of range"},
      {[](H5mFile& file) { file.tables.at(corners).columns = 2; }, "has 2 columns, not 3"},
      {[](H5mFile& file) { file.tables.at(corners).start_id = 0; }, "the attribute start_id"},
      {[](H5mFile& file) { file.tables.at(corners).start_id = INT64_MAX; }, "out of range"},
      {[](H5mFile& file) { file.tables.at(corners).claimed_rows = 1ULL << 40U; },
       "claims 1099511627776 rows, more than a file of this size holds"},
      {[](H5mFile& file) { file.tables.at(corners).claimed_rows = 22; }, "none was written"},
      {[](H5mFile& file) { file.remove("nodes"); },
       "/tstt/nodes/coordinates is damaged or missing"},
      {[](H5mFile& file) { file.integers("sets/list")[8] = 99; }, "row 2 of /tstt/sets/list"},
      {[](H5mFile& file) { file.integers("sets/contents")[3] = 1LL << 50U; },
       "is in both surface 20 and surface 10"},
      {[](H5mFile& file) { file.integers("sets/contents").back() = 5000; },
       "volume 7 is in the groups of two materials, 'steel' and 'water'"},
      {[](H5mFile& file) { file.integers("sets/tags/GLOBAL_ID").pop_back(); }, "has 6 rows, not 7"},
      {[](H5mFile& file) { file.integers("sets/tags/GLOBAL_ID")[0] = 3; }, "two volumes have"},
      {[](H5mFile& file) { file.remove("sets/tags/GLOBAL_ID"); }, "GLOBAL_ID 0, or none"},
      {[](H5mFile& file) { file.integers("tags/GEOM_SENSE_2/values")[0] = 5003; },
       "surface 20 names entity 5003, which is not a volume"},
      {[](H5mFile& file) { file.remove("tags/GEOM_SENSE_2"); }, "surface 20 has no GEOM_SENSE_2"},
      {[](H5mFile& file) {
         file.remove("elements");
         file.tables["elements/Tet4/connectivity"] = {H5mFile::Integers{1, 2, 3, 5, 2, 3, 5, 8}, 4};
       },
       "holds 2 tetrahedra, but no triangles"}};
  for (const auto& [damage, message] : faults) {
    H5mFile file = two_cubes();
    damage(file);
    EXPECT_THAT(refusal("a.h5m", file.bytes()), HasSubstr(message));
  }
  EXPECT_THAT(refusal("a.h5m", two_cubes().bytes("tallies")), HasSubstr("not a MOAB mesh"));
  EXPECT_THAT(refusal("a.h5m", two_cubes().bytes().substr(0, 5000)), HasSubstr("truncated file"));
}

TEST(H5m, SurvivesAFileOnWhichHdf5AllocatesWithoutEnd) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer's allocator escapes the limit on memory";
#endif
  // Makes the first free block of the root group's heap point to itself as the next.
  std::string bytes = two_cubes().bytes();
  const auto field = [&](std::size_t offset) {
    return detail::from_bytes<std::uint64_t>(&bytes.at(offset), std::endian::little);
  };
  const std::size_t heap = bytes.find("HEAP");
  ASSERT_NE(heap, std::string::npos);
  const std::size_t free_list = heap + 16;
  const std::size_t data_address = heap + 24;
  bytes.replace(field(data_address) + field(free_list), 8, bytes.substr(free_list, 8));
  EXPECT_THAT(refusal("a.h5m", bytes), HasSubstr("damaged"));
}

TEST(H5m, LoadsOnManyThreadsAtOnce) {
  const TemporaryFolder folder;
  folder.write("a.h5m", two_cubes().bytes());
  std::array<std::future<Model>, 4> loads;
  for (std::future<Model>& pending : loads) {
    pending = std::async(std::launch::async, [&] { return Model::load(folder / "a.h5m"); });
  }
  for (std::future<Model>& pending : loads) {
    EXPECT_EQ(pending.get().hash(), hash_of_two_cubes());
  }
}

}  // namespace
}  // namespace peakline::test
