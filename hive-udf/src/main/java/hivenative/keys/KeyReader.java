package hivenative.keys;

import hivenative.kernel.Column;
import hivenative.kernel.KernelException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector.Category;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Turns keys back into Hive's objects of one type. It serves one thread. */
public final class KeyReader {
  private final TypeInfo type;
  private final KeyCodec codec;
  private final ObjectInspector inspector;
  private final Column scratch;
  private final List<KeyReader> members = new ArrayList<>();

  /** Throws IllegalArgumentException for a type that cannot be a key. */
  public KeyReader(TypeInfo type) {
    this.type = type;
    codec = KeyCodec.of(type);
    inspector = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
    scratch = codec.newColumn();
    if (type.getCategory() != Category.PRIMITIVE) {
      for (TypeInfo member : NestedCodec.memberTypes(type)) {
        members.add(new KeyReader(member));
      }
    }
  }

  /** Describes what {@link #read} returns. */
  public ObjectInspector inspector() {
    return inspector;
  }

  /** A column of the kind that {@link #read} takes. */
  public Column newColumn() {
    return codec.newColumn();
  }

  /** A new value. Refuses a key that the type would round, cut or wrap. */
  public Object read(Column from, int row) {
    Object value;
    try {
      value = decode(from, row);
    } catch (IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException e) {
      throw misfit();
    }
    if (KeyColumns.isNull(value, inspector)) {
      throw misfit();
    }
    scratch.clear();
    codec.readObject(value, inspector, scratch, 0);
    boolean same =
        from.holdsBytes()
            ? bytesOf(from, row).equals(bytesOf(scratch, 0))
            : from.getLong(row) == scratch.getLong(0);
    if (!same) {
      throw misfit();
    }
    return value;
  }

  private KernelException misfit() {
    return new KernelException(
        "a key of the set does not fit the type "
            + type.getTypeName()
            + ". Name a type that holds the values that the set was made from");
  }

  private static ByteBuffer bytesOf(Column column, int row) {
    return ByteBuffer.wrap(column.bytes(), column.start(row), column.length(row));
  }

  private Object decode(Column from, int row) {
    if (type.getCategory() == Category.PRIMITIVE) {
      return codec.toWritable(from, row, type);
    }
    ByteBuffer bytes = bytesOf(from, row);
    if (type.getCategory() == Category.UNION) {
      byte tag = bytes.array()[shorten(bytes, 1)];
      return new StandardUnion(tag, members.get(tag).takeLast(bytes));
    }
    Deque<Object[]> groups = new ArrayDeque<>();
    while (bytes.hasRemaining() && !members.isEmpty()) {
      groups.push(new Object[members.size()]);
      for (int member = members.size() - 1; member >= 0; member--) {
        groups.peek()[member] = members.get(member).takeLast(bytes);
      }
    }
    if (type.getCategory() == Category.MAP) {
      Map<Object, Object> map = new LinkedHashMap<>();
      groups.forEach(entry -> map.put(entry[0], entry[1]));
      return map;
    }
    List<Object> values = new ArrayList<>();
    groups.forEach(group -> Collections.addAll(values, group));
    return type.getCategory() == Category.LIST
        ? values
        : Arrays.asList(Arrays.copyOf(values.toArray(), members.size()));
  }

  /** Takes the last member of a {@link NestedCodec}'s value off its end. */
  private Object takeLast(ByteBuffer bytes) {
    ByteBuffer whole = ByteBuffer.wrap(bytes.array());
    if (whole.get(shorten(bytes, 1)) == 0) {
      return null;
    }
    scratch.clear();
    if (scratch.holdsBytes()) {
      int length = whole.getInt(shorten(bytes, Integer.BYTES));
      scratch.setBytes(0, bytes.array(), shorten(bytes, length), length);
    } else {
      scratch.setLong(0, whole.getLong(shorten(bytes, Long.BYTES)));
    }
    return decode(scratch, 0);
  }

  /** Drops the last bytes, and returns where they start. */
  private static int shorten(ByteBuffer bytes, int count) {
    if (count < 0 || count > bytes.remaining()) {
      throw new IndexOutOfBoundsException();
    }
    return bytes.limit(bytes.limit() - count).limit();
  }
}
