package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryFactory;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryObject;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * A nested value that a kernel only carries, in the format of Hive's own shuffle. It can be read
 * back, and is no key: equal maps may differ in their bytes.
 */
final class SerializedCodec extends BytesCodec {
  private final TypeInfo type;
  private final ObjectInspector lazyInspector;
  private final ByteStream.Output serialized = new ByteStream.Output();
  private final LazyBinarySerDe.BooleanRef warned = new LazyBinarySerDe.BooleanRef(false);
  private VectorObjects vectorObjects;

  SerializedCodec(TypeInfo type) {
    this.type = type;
    lazyInspector = LazyBinaryUtils.getLazyBinaryObjectInspectorFromTypeInfo(type);
  }

  private VectorObjects vectorObjects() {
    if (vectorObjects == null) {
      vectorObjects = new VectorObjects(type);
    }
    return vectorObjects;
  }

  @Override
  void putObject(Object value, ObjectInspector inspector, ByteWriter out) {
    serialized.reset();
    try {
      LazyBinarySerDe.serialize(serialized, value, inspector, true, warned);
    } catch (SerDeException e) {
      throw new IllegalArgumentException(type.getTypeName() + " cannot be serialized", e);
    }
    out.put(serialized.getData(), 0, serialized.getLength());
  }

  @Override
  void putVector(ColumnVector vector, int index, ByteWriter out) {
    putObject(vectorObjects().get(vector, index), vectorObjects().inspector(), out);
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    vectorObjects().set(into, row, toWritable(from, row, type));
  }

  @Override
  public Object toWritable(Column from, int row, TypeInfo wanted) {
    // Some of Hive's copies, of timestamps for one, go on pointing into these bytes.
    ByteArrayRef bytes = new ByteArrayRef();
    int start = from.start(row);
    bytes.setData(Arrays.copyOfRange(from.bytes(), start, start + from.length(row)));
    LazyBinaryObject<?> lazy = LazyBinaryFactory.createLazyBinaryObject(lazyInspector);
    lazy.init(bytes, 0, from.length(row));
    return ObjectInspectorUtils.copyToStandardObject(
        lazy.getObject(), lazyInspector, ObjectInspectorCopyOption.WRITABLE);
  }
}
