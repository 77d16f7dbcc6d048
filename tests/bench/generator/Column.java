import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;

/**
 * A generated column, written {@code NAME:TYPE:FORM:DRAW:POOL:NULL_PERCENT}. Each row draws an id
 * below POOL, and the form turns it into a value. Different ids give different values, so a count
 * of distinct values can be known without counting.
 */
final class Column {
  private enum Draw {
    UNIFORM,
    SKEWED,
    DOMINANT,
    CYCLE,
    COUNTDOWN
  }

  private enum Form {
    DENSE,
    SPARSE,
    MILLIS,
    DECIMAL,
    TIMESTAMP,
    IPV4,
    MIXED_IP,
    UUID,
    HEX32,
    URL,
    LABEL
  }

  private static final long EPOCH_MILLIS = 1_600_000_000_000L;
  private static final HexFormat HEX = HexFormat.of();
  private static final String URL_PREFIX =
      "https://www.example.com/catalogue/items/by-id/details?language=en&x=";

  final String name;
  final TypeDescription type;
  private final Form form;
  private final Draw draw;
  private final long pool;
  private final int nullPercent;
  private final long stream;

  Column(String text, String seed) {
    String[] parts = text.split(":");
    name = parts[0];
    type = TypeDescription.fromString(parts[1]);
    form = Form.valueOf(parts[2].toUpperCase(Locale.ROOT));
    draw = Draw.valueOf(parts[3].toUpperCase(Locale.ROOT));
    pool = Long.parseLong(parts[4]);
    nullPercent = Integer.parseInt(parts[5]);
    stream = scatter((seed + "/" + name).hashCode());
  }

  void fill(ColumnVector vector, long firstRow, int rows) {
    for (int i = 0; i < rows; i++) {
      long random = scatter(stream + firstRow + i);
      if (Long.remainderUnsigned(scatter(random), 100) < nullPercent) {
        vector.noNulls = false;
        vector.isNull[i] = true;
      } else {
        set(vector, i, id(firstRow + i, (random >>> 11) * 0x1p-53));
      }
    }
  }

  private long id(long row, double uniform) {
    return switch (draw) {
      case UNIFORM -> (long) (uniform * pool);
      case SKEWED -> (long) (uniform * uniform * uniform * pool);
      case DOMINANT -> uniform < 0.9 ? 1 : 2 + (long) ((uniform - 0.9) * 10 * (pool - 1));
      case CYCLE -> row % pool;
      case COUNTDOWN -> pool - 1 - row % pool;
    };
  }

  private void set(ColumnVector vector, int i, long id) {
    switch (form) {
      case DENSE -> ((LongColumnVector) vector).vector[i] = id;
      case SPARSE -> ((LongColumnVector) vector).vector[i] = scatter(id);
      case MILLIS -> ((LongColumnVector) vector).vector[i] = EPOCH_MILLIS + scatter32(id);
      case DECIMAL ->
          ((DecimalColumnVector) vector).vector[i].setFromLongAndScale(scatter32(id), 2);
      case TIMESTAMP -> {
        TimestampColumnVector timestamps = (TimestampColumnVector) vector;
        timestamps.time[i] = EPOCH_MILLIS + scatter32(id);
        timestamps.nanos[i] = (int) (timestamps.time[i] % 1000) * 1_000_000;
      }
      default -> {
        byte[] bytes = text(id).getBytes(StandardCharsets.ISO_8859_1);
        ((BytesColumnVector) vector).setRef(i, bytes, 0, bytes.length);
      }
    }
  }

  private String text(long id) {
    long high = scatter(id);
    long low = scatter(high);
    return switch (form) {
      case IPV4 -> ipv4(scatter32(id));
      case MIXED_IP -> id % 3 == 0 ? ipv6(high) : ipv4(scatter32(id));
      case UUID -> new UUID(high, low).toString();
      case HEX32 -> HEX.toHexDigits(high) + HEX.toHexDigits(low);
      case URL -> URL_PREFIX + HEX.toHexDigits(high) + HEX.toHexDigits(low);
      default -> "group-" + id;
    };
  }

  private static String ipv4(long bits) {
    return (bits >> 24) + "." + (bits >> 16 & 255) + "." + (bits >> 8 & 255) + "." + (bits & 255);
  }

  private static String ipv6(long bits) {
    StringBuilder text = new StringBuilder("2001:db8:");
    for (int shift = 48; shift >= 0; shift -= 16) {
      text.append(':').append(Long.toHexString(bits >>> shift & 0xffff));
    }
    return text.toString();
  }

  /** SplitMix64: a one-to-one mix of 64 bits. */
  private static long scatter(long value) {
    long bits = (value + 1) * 0x9e3779b97f4a7c15L;
    bits = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
    return bits ^ bits >>> 31;
  }

  /** MurmurHash3's finalizer: a one-to-one mix of the low 32 bits. */
  private static long scatter32(long value) {
    int bits = (int) value;
    bits = (bits ^ bits >>> 16) * 0x85ebca6b;
    bits = (bits ^ bits >>> 13) * 0xc2b2ae35;
    return Integer.toUnsignedLong(bits ^ bits >>> 16);
  }
}
