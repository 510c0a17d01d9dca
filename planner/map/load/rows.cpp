// Makes the rows of a matrix, and their labels.
#include <algorithm>
#include <set>

#include "map/limits.h"
#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

size_t memory_of(const Fields& fields) {
  size_t bytes = 0;
  for (const Value& field : fields)
    bytes += sizeof(Value) + field.key.size() + field.text.size() + memory_of(field.items);
  return bytes;
}

class RowsBuilder {
 public:
  RowsBuilder(Loader& loader, MatrixId matrix, const Value& text) : loader_(loader), matrix_(matrix), text_(text) {}

  void build() {
    for (const Value& axis : loader_.reader.mapping(text_["axes"])) multiply(read_axis(axis));
    if (is_given(text_["rows"])) multiply(read_listed_rows(text_["rows"]));
    ColumnValues values;
    for (const Fields& row : rows_) {
      if (is_given(text_["exclude"])) note_values(values, row);
    }
    for (const Value& entry : Reader::list(text_["exclude"])) exclude(entry, values);
    Map& map = loader_.map;
    const std::vector<std::string> labels = make_labels();
    for (size_t row = 0; row < rows_.size(); ++row) {
      loader_.row_bytes += memory_of(rows_[row]);
      map.matrices[matrix_].rows.push_back(map.rows.add({matrix_, std::move(rows_[row]), labels[row]}));
    }
  }

 private:
  void add_columns(Reader& reader, const Fields& columns, std::map<std::string, std::string>& own) {
    for (const Value& column : columns) {
      const auto [entry, fresh] = own.try_emplace(lowercase(column.key), column.key);
      if (!fresh && entry->second == column.key) continue;
      std::string other;
      if (const auto field = loader_.job_fields.find(entry->first); field != loader_.job_fields.end())
        other = field->second;
      if (!fresh) other = concat("the column ", in_quotes(entry->second));
      if (const auto axis = axes_.find(entry->first); axis != axes_.end())
        other = concat("the axis ", in_quotes(axis->second));
      if (other.empty()) continue;
      reader.report(column.key_place, concat("the column ", in_quotes(column.key), " collides with ", other),
                    "rename one; GitHub ignores letter case in a matrix");
    }
  }

  std::vector<Fields> read_axis(const Value& axis) {
    std::vector<Fields> choices;
    for (const Value& item : Reader::list(axis)) {
      Value& column = choices.emplace_back().emplace_back(item);
      column.key = axis.key;
      column.key_place = axis.key_place;
    }
    if (choices.empty()) {
      loader_.reader.report(axis.key_place, concat("the axis ", in_quotes(axis.key), " has no values"),
                            "list some, or remove it");
      return {{}};
    }
    std::map<std::string, std::string> own;
    add_columns(loader_.reader, choices[0], own);
    axes_.merge(own);
    return choices;
  }

  std::vector<Fields> read_listed_rows(const Value& rows) {
    Reader& reader = loader_.reader;
    if (!rows.is_mapping()) return read_row_list(reader, rows);
    if (!is_given(rows["file"]))
      reader.report(rows.place, "'rows' must be a list, or name a 'file'", "write rows: {file: PATH, key: KEY}");
    const std::optional<FilePart> part = read_file_part(loader_, rows, "rows file");
    if (!part) return {};
    Reader file_reader(part->file->source, loader_.problems);
    return read_row_list(file_reader, *part->value);
  }

  std::vector<Fields> read_row_list(Reader& reader, const Value& list) {
    if (!list.is_list() || list.items.empty()) {
      reader.report(list.place, "expected a list of rows here",
                    "each row is a mapping of column to value; in a file, 'key' says where the list is");
      return {};
    }
    std::vector<Fields> rows;
    std::map<std::string, std::string> own;
    for (const Value& row : list.items) {
      loader_.spend(memory_of(row.items) / 16, text_.key_place);
      Fields columns = reader.fields(row);
      if (rows.empty() || !std::ranges::equal(columns, rows.back(), {}, &Value::key, &Value::key))
        add_columns(reader, columns, own);
      rows.push_back(std::move(columns));
    }
    return rows;
  }

  void multiply(const std::vector<Fields>& choices) {
    if (loader_.map.rows.size() + (rows_.size() * choices.size()) > limits::rows) {
      loader_.reader.stop(text_.key_place, concat("the matrices pass the limit of ", limits::rows, " rows"),
                          "use fewer axes, or list the rows");
    }
    std::vector<Fields> product;
    size_t bytes = loader_.row_bytes;
    for (const Fields& row : rows_) {
      for (const Fields& choice : choices) {
        Fields& columns = product.emplace_back();
        columns.reserve(row.size() + choice.size());
        columns.insert(columns.end(), row.begin(), row.end());
        columns.insert(columns.end(), choice.begin(), choice.end());
        bytes += memory_of(columns);
        if (bytes > limits::expanded_bytes) {
          loader_.reader.stop(text_.key_place,
                              concat("the rows pass the limit of ", limits::expanded_bytes >> 20U, " MiB"),
                              "use fewer or shorter columns");
        }
      }
    }
    loader_.spend((bytes - loader_.row_bytes) / 16, text_.key_place);
    rows_ = std::move(product);
  }

  void exclude(const Value& entry, const ColumnValues& values) {
    const Filter filter = read_conditions(loader_.reader, entry);
    if (entry.items.empty() && !entry.is_scalar())
      loader_.reader.report(entry.place, "an empty entry would exclude every row", "give it a column, or remove it");
    if (filter.conditions.empty()) return;
    for (const Filter::Condition& condition : filter.conditions) {
      if (values.contains(condition.column)) continue;
      loader_.reader.warn(condition.place,
                          concat("no row has the column ", in_quotes(condition.column), ", so this excludes nothing"),
                          hint_for_column(condition.column, values));
    }
    std::erase_if(rows_, [&](const Fields& row) { return has_all(loader_, row, filter); });
  }

  // A label shows the columns in which the rows differ. Nested ones are left out while the others suffice.
  [[nodiscard]] std::vector<std::string> make_labels() const {
    std::map<std::pair<std::string, std::string_view>, size_t> rows_with_value;
    for (const Fields& row : rows_) {
      for (const Column& column : flat_columns(row)) ++rows_with_value[{column.name, column.value->text}];
    }
    const auto label_of = [&](const Fields& row, bool with_nested) {
      std::vector<std::string> parts;
      for (const auto& [name, value] : flat_columns(row)) {
        if (!value->text.empty() && (with_nested || name == value->key) &&
            rows_with_value[{name, value->text}] < rows_.size())
          parts.push_back(value->text);
      }
      return shorten(join(parts, ", "), 60);
    };
    std::vector<std::string> labels;
    std::set<std::string> taken;
    for (const Fields& row : rows_) {
      std::string label = label_of(row, false);
      if (label.empty() || taken.contains(label)) label = label_of(row, true);
      if (label.empty() && rows_.size() > 1) label = concat("row ", labels.size() + 1);
      while (!taken.insert(label).second) label += concat(", row ", labels.size() + 1);
      labels.push_back(std::move(label));
    }
    return labels;
  }

  Loader& loader_;
  MatrixId matrix_;
  const Value& text_;
  std::vector<Fields> rows_ = {{}};
  std::map<std::string, std::string> axes_;  // By name in lower case.
};

}  // namespace

void read_rows(Loader& loader, MatrixId matrix, const Value& text) { RowsBuilder(loader, matrix, text).build(); }

}  // namespace ciplan
