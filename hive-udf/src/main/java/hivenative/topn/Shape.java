package hivenative.topn;

import hivenative.keys.KeyCodec;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Describes a top-N to a kernel, as {@code jni/top_n.c} reads it. */
public final class Shape {
  // The values of hn_sort_type.
  private static final int INTEGER = 0;
  private static final int FLOAT = 1;
  private static final int DOUBLE = 2;
  private static final int BYTES = 3;
  private static final int DECIMAL = 4;
  private static final int TIME = 5;

  private static final int DESCENDING = 8;
  private static final int NULLS_FIRST = 16;
  private static final int SCALE_SHIFT = 8;

  private Shape() {}

  /** The columns are the group's keys, then one for each sort key, then the payload. */
  public static int[] of(
      List<TypeInfo> columns,
      int groupKeys,
      List<SortKey> order,
      int n,
      Ties ties,
      boolean breaksTies) {
    int[] head = {n, ties.ordinal(), breaksTies ? 1 : 0, groupKeys, order.size()};
    int[] shape = Arrays.copyOf(head, head.length + columns.size());
    for (int i = 0; i < columns.size(); i++) {
      int code = sortType(columns.get(i));
      if (i >= groupKeys && i < groupKeys + order.size()) {
        SortKey key = order.get(i - groupKeys);
        code |= (key.descending ? DESCENDING : 0) | (key.nullsFirst ? NULLS_FIRST : 0);
      }
      shape[head.length + i] = code;
    }
    return shape;
  }

  private static int sortType(TypeInfo type) {
    if (!(type instanceof PrimitiveTypeInfo)) {
      return BYTES;
    }
    // By name, since older versions of Hive lack some of the constants.
    switch (((PrimitiveTypeInfo) type).getPrimitiveCategory().name()) {
      case "FLOAT":
        return FLOAT;
      case "DOUBLE":
        return DOUBLE;
      case "DECIMAL":
        return DECIMAL | ((DecimalTypeInfo) type).scale() << SCALE_SHIFT;
      case "TIMESTAMP":
      case "TIMESTAMPLOCALTZ":
      case "INTERVAL_DAY_TIME":
        return TIME;
      default:
        return KeyCodec.of(type).newColumn().holdsBytes() ? BYTES : INTEGER;
    }
  }
}
