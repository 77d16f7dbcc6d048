package hivenative.topn;

import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;

/**
 * The first stage of {@code native_top_n} as the hook plans it: without the constant arguments, and
 * with a struct that the query builds spread into its fields. Hive can vectorize neither.
 */
@VectorizedUDAFs(VectorTopN.class)
public final class MapSideEvaluator extends TopNEvaluator {
  private static final long serialVersionUID = 1L;

  private boolean spread;
  private int[] fieldVectors;

  /** For Kryo. */
  public MapSideEvaluator() {}

  /** Stands in for the call's own evaluator. */
  public MapSideEvaluator(GenericUDAFEvaluator original, boolean spread) {
    super(original);
    this.spread = spread;
  }

  @Override
  public boolean takesFields() {
    return spread;
  }

  /** Where the fields are in a batch. Null for a struct that arrives whole. */
  public int[] getFieldVectors() {
    return fieldVectors;
  }

  /** The vectorizer finds only the first, so the hook says where all are. */
  public void setFieldVectors(int[] vectors) {
    fieldVectors = vectors;
  }
}
