package hivenative;

import hivenative.kernel.Release;
import hivenative.topn.Arguments;
import hivenative.topn.TopNEvaluator;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** {@code native_top_n}. */
@Description(
    name = "native_top_n",
    value = "_FUNC_(value, n, order[, ties]) - Returns an array of the first n values, in order",
    extended =
        "value is a primitive or a struct; NULL is skipped. order is written as after ORDER BY,"
            + " with the struct's field names or positions, or for a primitive just 'desc'."
            + " NULLs come last unless it says NULLS FIRST."
            + " ties is 'row_number' (the default), 'rank' or 'dense_rank'.\n"
            + "Example:\n"
            + "  > SELECT author, _FUNC_(named_struct('id', id, 'ts', ts), 2, 'ts desc')"
            + " FROM posts GROUP BY author;")
@SuppressWarnings("deprecation") // Spark finds aggregates only by this superclass.
public final class TopN extends org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver {
  static {
    Release.loadAllClasses();
  }

  @Override
  public GenericUDAFEvaluator getEvaluator(GenericUDAFParameterInfo call) throws SemanticException {
    ObjectInspector[] inspectors = call.getParameterObjectInspectors();
    Arguments arguments = new Arguments("native_top_n(value, n, order[, ties])", inspectors, 3, 4);
    TypeInfo value = TypeInfoUtils.getTypeInfoFromObjectInspector(inspectors[0]);
    return new TopNEvaluator(value, arguments.n(1), arguments.order(2, value), arguments.ties(3));
  }
}
