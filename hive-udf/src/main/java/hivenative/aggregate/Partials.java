package hivenative.aggregate;

import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.io.BytesWritable;

/** Reads the BINARY partial results of our aggregates. */
public final class Partials {
  private Partials() {}

  /** An evaluator that was initialized for rows has no inspector for partials, and may get them. */
  public static BytesWritable bytesOf(Object partial, ObjectInspector firstArgument) {
    if (partial instanceof BytesWritable) {
      return (BytesWritable) partial;
    }
    return partial instanceof byte[]
        ? new BytesWritable((byte[]) partial)
        : ((BinaryObjectInspector) firstArgument).getPrimitiveWritableObject(partial);
  }
}
