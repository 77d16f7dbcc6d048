package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import hivenative.plan.Dag;
import hivenative.plan.Declined;
import hivenative.plan.Operators;
import hivenative.plan.Report;
import hivenative.plan.Settings;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;

/** Finds the GROUP BYs of a DAG that count distinct keys, and makes them native. */
public final class DistinctRewrite {
  private final Dag dag;
  private final Settings settings;
  private final Report report;
  private final List<GroupedCount> counts = new ArrayList<>();

  /** Call {@link #prepare}, then run the vectorizer, then call {@link #install}. */
  public DistinctRewrite(Dag dag, Settings settings, Report report) {
    this.dag = dag;
    this.settings = settings;
    this.report = report;
  }

  /** Reads the whole plan before it changes any of it, since one count may feed another. */
  public void prepare() throws Exception {
    for (BaseWork vertex : dag.vertices()) {
      for (BaseWork part : Operators.partsOf(vertex)) {
        if (part instanceof ReduceWork) {
          examine(vertex, (ReduceWork) part);
        }
      }
    }
    for (GroupedCount count : counts) {
      dag.willChange();
      count.prepare(dag);
    }
  }

  /** Puts our operators in. */
  public void install() throws Exception {
    for (GroupedCount count : counts) {
      new Installation(dag, count).run();
    }
  }

  /** Whether any count has a bucket stage. */
  public boolean isLarge() {
    return counts.stream().anyMatch(count -> count.buckets > 0);
  }

  private void examine(BaseWork vertex, ReduceWork reducer) {
    Set<Aggregate> kinds = EnumSet.noneOf(Aggregate.class);
    Object root = reducer.getReducer().getConf();
    if (root instanceof GroupByDesc && !reducer.getVectorMode()) {
      HiveApi.<AggregationDesc>list(root, "getAggregators")
          .forEach(each -> kinds.add(Aggregate.of(each)));
    }
    boolean builtIn = kinds.contains(Aggregate.BUILT_IN_DISTINCT);
    Aggregate ours = kinds.contains(Aggregate.OUR_SET) ? Aggregate.OUR_SET : Aggregate.OUR_DISTINCT;
    if (builtIn ? !settings.applies(Settings.DISTINCT) : !kinds.contains(ours)) {
      return;
    }
    String subject = (builtIn ? "count(DISTINCT)" : ours.displayName()) + " in " + vertex.getName();
    try {
      GroupedCount count = new GroupedCount(dag, settings, vertex, reducer);
      counts.add(count);
      String spread = count.buckets == 0 ? "" : ", over " + count.bucketReducers + " reducers";
      report.add("rewrote " + subject + spread);
    } catch (Declined e) {
      report.add("left " + subject + " to Hive's GROUP BY: " + e.getMessage());
    }
  }
}
