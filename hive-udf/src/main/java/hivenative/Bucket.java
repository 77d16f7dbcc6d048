package hivenative;

import hivenative.kernel.Buckets;
import hivenative.kernel.KernelException;
import hivenative.kernel.Release;
import hivenative.keys.KeyColumns;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.IntWritable;

/** {@code native_bucket}. */
@Description(
    name = "native_bucket",
    value = "_FUNC_(n, x[, y...]) - The key's bucket, from 0 to n-1; NULL if any of it is NULL",
    extended =
        "The same in every process and release. Group by it to spread one count over reducers.\n"
            + "Example:\n"
            + "  > SELECT coalesce(sum(n), 0) FROM\n"
            + "    (SELECT native_distinct_count(ip) n FROM visits GROUP BY _FUNC_(64, ip)) t;")
public final class Bucket extends GenericUDF {
  static {
    Release.loadAllClasses();
  }

  private transient int count;
  private transient ObjectInspector[] keyInspectors;
  private transient Object[] keyValues;
  private transient KeyColumns key;
  private transient Buckets buckets;
  private transient IntWritable result;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (arguments.length < 2) {
      throw new UDFArgumentLengthException("native_bucket takes a number of buckets and a key");
    }
    count = countOf(arguments[0]);
    key = new KeyColumns(KeyColumns.typesOf(arguments, 1));
    keyInspectors = Arrays.copyOfRange(arguments, 1, arguments.length);
    keyValues = new Object[keyInspectors.length];
    result = new IntWritable();
    return PrimitiveObjectInspectorFactory.writableIntObjectInspector;
  }

  private static int countOf(ObjectInspector argument) throws UDFArgumentTypeException {
    Object value =
        argument instanceof ConstantObjectInspector
            ? ((ConstantObjectInspector) argument).getWritableConstantValue()
            : null;
    long count =
        value != null && argument.getTypeName().matches("(tiny|small|big)?int")
            ? PrimitiveObjectInspectorUtils.getLong(value, (PrimitiveObjectInspector) argument)
            : 0;
    if (count < 1 || count > Integer.MAX_VALUE) {
      throw new UDFArgumentTypeException(
          0, "the number of buckets must be a constant integer from 1 to " + Integer.MAX_VALUE);
    }
    return (int) count;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    for (int i = 0; i < keyValues.length; i++) {
      keyValues[i] = arguments[i + 1].get();
    }
    try {
      key.clear();
      key.append(keyValues, keyInspectors);
      if (buckets == null || !buckets.isOpen()) {
        buckets = new Buckets();
      }
      result.set(buckets.bucketOf(key.columns(), count));
    } catch (KernelException e) {
      throw e.checked();
    }
    return result.get() < 0 ? null : result;
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("native_bucket", children);
  }
}
