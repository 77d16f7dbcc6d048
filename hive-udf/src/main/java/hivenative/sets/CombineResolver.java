package hivenative.sets;

import hivenative.kernel.Release;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** An aggregate over stored sets. */
@SuppressWarnings("deprecation") // Spark finds aggregates only by this superclass.
public abstract class CombineResolver
    extends org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver {
  static {
    Release.loadAllClasses();
  }

  /** True for an intersection, false for a union. */
  protected abstract boolean intersects();

  @Override
  public final GenericUDAFEvaluator getEvaluator(TypeInfo[] types) throws SemanticException {
    SetArguments.checkNumber(this, types.length == 1, "one set");
    SetArguments.checkBinary(this, 0, types[0].getTypeName());
    return new CombineEvaluator(intersects());
  }
}
