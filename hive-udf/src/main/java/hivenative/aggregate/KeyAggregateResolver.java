package hivenative.aggregate;

import hivenative.kernel.Release;
import hivenative.keys.KeyColumns;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** An aggregate whose arguments together are one key. Checks them when the query is compiled. */
@SuppressWarnings("deprecation") // Spark finds aggregates only by this superclass.
public abstract class KeyAggregateResolver
    extends org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver {
  static {
    Release.loadAllClasses();
  }

  /** The types are valid, and there is at least one. */
  protected abstract GenericUDAFEvaluator evaluatorFor(TypeInfo[] keyTypes)
      throws SemanticException;

  @Override
  public final GenericUDAFEvaluator getEvaluator(TypeInfo[] types) throws SemanticException {
    if (types.length == 0) {
      throw new UDFArgumentLengthException(
          getClass().getAnnotation(Description.class).name() + " takes one or more arguments");
    }
    ObjectInspector[] arguments = new ObjectInspector[types.length];
    for (int i = 0; i < types.length; i++) {
      arguments[i] = TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(types[i]);
    }
    KeyColumns.typesOf(arguments, 0);
    return evaluatorFor(types);
  }
}
