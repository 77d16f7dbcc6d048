package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;

/**
 * ARRAY, STRUCT, MAP and UNIONTYPE as their members, each followed by 1, or as 0 alone for NULL. A
 * map's entries are sorted by their bytes, since their order does not count.
 */
final class NestedCodec extends BytesCodec {
  private final TypeInfo type;
  private final List<KeyCodec> members = new ArrayList<>();
  private VectorObjects vectorObjects;

  NestedCodec(TypeInfo type) {
    this.type = type;
    for (TypeInfo member : memberTypes(type)) {
      members.add(KeyCodec.of(member));
    }
  }

  static List<TypeInfo> memberTypes(TypeInfo type) {
    if (type instanceof ListTypeInfo) {
      return Collections.singletonList(((ListTypeInfo) type).getListElementTypeInfo());
    }
    if (type instanceof MapTypeInfo) {
      MapTypeInfo map = (MapTypeInfo) type;
      return Arrays.asList(map.getMapKeyTypeInfo(), map.getMapValueTypeInfo());
    }
    if (type instanceof UnionTypeInfo) {
      return ((UnionTypeInfo) type).getAllUnionObjectTypeInfos();
    }
    // StructTypeInfo's own list has another class in Hive 3, so a call to it would not link.
    List<TypeInfo> fields = new ArrayList<>();
    ObjectInspector struct = TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(type);
    for (StructField field : ((StructObjectInspector) struct).getAllStructFieldRefs()) {
      fields.add(TypeInfoUtils.getTypeInfoFromObjectInspector(field.getFieldObjectInspector()));
    }
    return fields;
  }

  @Override
  void putObject(Object value, ObjectInspector inspector, ByteWriter out) {
    if (inspector instanceof ListObjectInspector) {
      ListObjectInspector list = (ListObjectInspector) inspector;
      for (int i = 0, size = list.getListLength(value); i < size; i++) {
        putMember(0, list.getListElement(value, i), list.getListElementObjectInspector(), out);
      }
    } else if (inspector instanceof MapObjectInspector) {
      putMap(value, (MapObjectInspector) inspector, out);
    } else if (inspector instanceof StructObjectInspector) {
      StructObjectInspector struct = (StructObjectInspector) inspector;
      int member = 0;
      for (StructField field : struct.getAllStructFieldRefs()) {
        Object data = struct.getStructFieldData(value, field);
        putMember(member++, data, field.getFieldObjectInspector(), out);
      }
    } else {
      UnionObjectInspector union = (UnionObjectInspector) inspector;
      int tag = union.getTag(value);
      putMember(tag, union.getField(value), union.getObjectInspectors().get(tag), out);
      out.put(tag);
    }
  }

  private void putMember(int member, Object value, ObjectInspector inspector, ByteWriter out) {
    boolean present = !KeyColumns.isNull(value, inspector);
    if (present) {
      members.get(member).writeNested(value, inspector, out);
    }
    out.put(present ? 1 : 0);
  }

  private void putMap(Object value, MapObjectInspector map, ByteWriter out) {
    int start = out.size();
    List<ByteBuffer> entries = new ArrayList<>();
    for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
      putMember(0, entry.getKey(), map.getMapKeyObjectInspector(), out);
      putMember(1, entry.getValue(), map.getMapValueObjectInspector(), out);
      entries.add(ByteBuffer.wrap(Arrays.copyOfRange(out.array(), start, out.size())));
      out.truncate(start);
    }
    Collections.sort(entries);
    for (ByteBuffer entry : entries) {
      out.put(entry.array(), 0, entry.capacity());
    }
  }

  @Override
  void putVector(ColumnVector vector, int index, ByteWriter out) {
    if (vectorObjects == null) {
      vectorObjects = new VectorObjects(type);
    }
    putObject(vectorObjects.get(vector, index), vectorObjects.inspector(), out);
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    throw new UnsupportedOperationException(type.getTypeName() + " cannot be read back from a key");
  }

  @Override
  public Object toWritable(Column from, int row, TypeInfo wanted) {
    throw new UnsupportedOperationException(type.getTypeName() + " cannot be read back from a key");
  }
}
