package hivenative.keys;

import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAssignRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A vector's values as objects, so that a nested type needs only one encoding. */
public final class VectorObjects {
  private final ObjectInspector inspector;
  private final VectorExtractRow extractor = new VectorExtractRow();
  private final VectorAssignRow assigner = new VectorAssignRow();
  private final VectorizedRowBatch batch = new VectorizedRowBatch(1);

  /** For vectors of this type. */
  public VectorObjects(TypeInfo type) {
    inspector = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
    try {
      extractor.init(new TypeInfo[] {type}, new int[] {0});
      assigner.init(type, 0);
    } catch (HiveException e) {
      throw new IllegalArgumentException(type.getTypeName() + " has no vector form", e);
    }
  }

  /** Describes the objects. */
  public ObjectInspector inspector() {
    return inspector;
  }

  /** Valid until the next call. */
  public Object get(ColumnVector vector, int index) {
    Object[] row = new Object[1];
    batch.cols[0] = vector;
    extractor.extractRow(batch, index, row);
    return row[0];
  }

  void set(ColumnVector vector, int index, Object value) {
    batch.cols[0] = vector;
    assigner.assignRowColumn(batch, index, 0, value);
  }
}
