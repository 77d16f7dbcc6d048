package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import hivenative.operator.NativeDistinctDesc;
import hivenative.plan.Declined;
import hivenative.plan.Estimate;
import hivenative.plan.Operators;
import hivenative.plan.Sinks;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;

/** One sink into a GROUP BY's reducer, with what Hive does to rows on their way to that sink. */
abstract class Feed {
  final BaseWork vertex;
  final ReduceSinkDesc sink;
  final Operator<?> hiveSink;

  /** The group keys, in terms of the input, and the names that they have afterwards. */
  final List<ExprNodeDesc> keys = new ArrayList<>();

  final List<String> keyNames = new ArrayList<>();

  /** Each aggregate's arguments, in terms of the input; none for those that are left to Hive. */
  final List<List<ExprNodeDesc>> arguments = new ArrayList<>();

  /** The sink's keys and partitioning, in terms of {@link #keyNames}. */
  final List<ExprNodeDesc> sinkKeys = new ArrayList<>();

  final List<ExprNodeDesc> partitioning = new ArrayList<>();

  Estimate input;

  Feed(BaseWork vertex, ReduceSinkDesc sink) throws Declined {
    this.vertex = vertex;
    this.sink = sink;
    hiveSink = Operators.withDesc(vertex, sink);
    List<?> bucketColumns = sink.getBucketCols();
    Declined.unless(
        bucketColumns == null || bucketColumns.isEmpty(),
        "its shuffle also fills a bucketed table");
  }

  /** The descriptor of the first operator that ours replaces. */
  abstract OperatorDesc head();

  /** Readies the vertex for Hive's vectorizer. */
  abstract void prepare() throws Exception;

  /** Adds the grouping sets and, in a vectorized vertex, where the inputs come from. */
  abstract void complete(NativeDistinctDesc plan, Operator<?> head) throws Exception;

  /** Hive's own GROUP BY for just the other aggregates, whose results follow the keys. */
  abstract Operator<?> otherAggregates(Operator<?> head) throws Exception;

  final List<ExprNodeDesc> hiveSinkKeys() {
    return HiveApi.<ExprNodeDesc>list(sink, "getKeyCols").subList(0, Sinks.groupKeyCount(sink));
  }
}
