package hivenative.plan;

import hivenative.operator.SendingDesc;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** A reducer of our own, whose rows are a bucket and a piece, in order of bucket. */
public final class BucketStage {
  public final ExprNodeDesc bucket =
      Sinks.column("KEY." + Sinks.valueName(0), TypeInfoFactory.intTypeInfo);
  public final ExprNodeDesc piece =
      Sinks.column("VALUE." + Sinks.valueName(0), TypeInfoFactory.binaryTypeInfo);

  /** The caller gives it its operators, and puts it in the graph. */
  public final ReduceWork vertex;

  /** Describes its input; null where that comes as rows. */
  public final VectorizationContext batches;

  private final List<ExprNodeDesc> sent =
      Arrays.asList(
          Sinks.column("_bucket", bucket.getTypeInfo()),
          Sinks.column("_piece", piece.getTypeInfo()));

  /** Leaves the plan as it is. */
  public BucketStage(Dag dag, CompilationOpContext context, int tasks) throws Exception {
    vertex = new ReduceWork(dag.newVertexName("Reducer"));
    vertex.setNumReduceTasks(tasks);
    Shuffle.describeInput(vertex, Sinks.toBuckets(sent, vertex.getName(), tasks));
    // Hive sets a vertex up for batches only if it can vectorize its operators, so one stands in.
    vertex.setReducer(OperatorFactory.get(context, new LimitDesc(0), new RowSchema()));
    batches =
        dag.vectorizer().vectorize(vertex)
            ? ((VectorizationOperator) vertex.getReducer()).getInputVectorizationContext()
            : null;
  }

  /** Makes a bucket and a piece the plan's output, and returns the sink that brings them here. */
  public ReduceSinkDesc sinkFor(SendingDesc plan) {
    for (ExprNodeDesc column : sent) {
      plan.outputNames.add(column.getExprString());
      plan.outputTypes.add(column.getTypeInfo());
    }
    return Sinks.toBuckets(sent, vertex.getName(), vertex.getNumReduceTasks());
  }
}
