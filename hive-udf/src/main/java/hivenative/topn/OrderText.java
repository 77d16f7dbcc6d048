package hivenative.topn;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Reads an order such as {@code create_time desc, 2 nulls first}. */
final class OrderText {
  private static final Pattern TOKEN =
      Pattern.compile("`(?:[^`]|``)++`|\\w+|\\S", Pattern.UNICODE_CHARACTER_CLASS);

  private final String text;
  private final List<String> names;
  private final List<TypeInfo> types;
  private final Matcher tokens;

  /** Null at the end. */
  private String token;

  private OrderText(String text, List<String> names, List<TypeInfo> types) {
    this.text = text;
    this.names = names;
    this.types = types;
    tokens = TOKEN.matcher(text);
    advance();
  }

  /**
   * {@code names} is null for a value that is no struct. A repeated field is left out, since it
   * orders nothing. Throws IllegalArgumentException with the position of a mistake.
   */
  static List<SortKey> parse(String text, List<String> names, List<TypeInfo> types) {
    OrderText reader = new OrderText(text, names, types);
    List<SortKey> keys = new ArrayList<>();
    do {
      SortKey key = reader.readKey();
      if (keys.stream().noneMatch(earlier -> earlier.field == key.field)) {
        keys.add(key);
      }
    } while (names != null && reader.take(","));
    if (reader.token != null) {
      throw reader.unexpected(
          "ASC, DESC, NULLS" + (names == null ? "" : ", a comma") + " or the end");
    }
    return keys;
  }

  private SortKey readKey() {
    int field = names == null ? 0 : findField();
    if (!(types.get(field) instanceof PrimitiveTypeInfo)) {
      throw mistake("a value of type " + types.get(field).getTypeName() + " cannot be sorted by");
    }
    if (names != null) {
      advance();
    } else if (token == null) {
      throw unexpected("ASC, DESC or NULLS");
    }
    boolean descending = !take("asc") && take("desc");
    boolean nullsFirst = false;
    if (take("nulls")) {
      nullsFirst = take("first");
      if (!nullsFirst && !take("last")) {
        throw unexpected("FIRST or LAST");
      }
    }
    return new SortKey(field, descending, nullsFirst);
  }

  private int findField() {
    if (token == null) {
      throw unexpected("a field");
    }
    boolean quoted = token.length() > 1 && token.startsWith("`");
    String name = quoted ? token.substring(1, token.length() - 1).replace("``", "`") : token;
    boolean isPosition = token.matches("[0-9]+");
    for (int i = 0; i < names.size(); i++) {
      if (name.equalsIgnoreCase(isPosition ? String.valueOf(i + 1) : names.get(i))) {
        return i;
      }
    }
    throw mistake("there is no field '" + name + "'");
  }

  private boolean take(String word) {
    boolean found = word.equalsIgnoreCase(token);
    if (found) {
      advance();
    }
    return found;
  }

  private void advance() {
    token = tokens.find() ? tokens.group() : null;
  }

  private IllegalArgumentException unexpected(String wanted) {
    return mistake("expected " + wanted + (token == null ? "" : ", found '" + token + "'"));
  }

  private IllegalArgumentException mistake(String problem) {
    int position = 1 + text.codePointCount(0, token == null ? text.length() : tokens.start());
    String help =
        names == null
            ? "The value is no struct, so the order is like 'desc' or 'asc nulls first'"
            : "The fields are " + String.join(", ", names) + ", or 1 to " + names.size();
    return new IllegalArgumentException(
        "order '" + text + "', position " + position + ": " + problem + ". " + help);
  }
}
