package hivenative.keys;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Names the kind of key that columns of some types give. Stored sets hold these names, so they
 * cannot change.
 */
public final class KeyKind {
  private KeyKind() {}

  /** As ASCII, such as {@code int,array<string>}. */
  public static byte[] of(List<TypeInfo> types) {
    return namesOf(types).getBytes(StandardCharsets.US_ASCII);
  }

  private static String namesOf(List<TypeInfo> types) {
    return types.stream().map(KeyKind::nameOf).collect(Collectors.joining(","));
  }

  private static String nameOf(TypeInfo type) {
    if (!(type instanceof PrimitiveTypeInfo)) {
      String category = type.getCategory().name().toLowerCase(Locale.ROOT).replace("list", "array");
      return category + "<" + namesOf(NestedCodec.memberTypes(type)) + ">";
    }
    String category = ((PrimitiveTypeInfo) type).getPrimitiveCategory().name();
    switch (category) {
      case "BYTE":
      case "SHORT":
      case "LONG":
        return "int";
      case "VARCHAR":
      case "CHAR":
        return "string";
      default:
        return category.toLowerCase(Locale.ROOT);
    }
  }
}
