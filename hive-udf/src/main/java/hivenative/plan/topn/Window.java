package hivenative.plan.topn;

import hivenative.compat.HiveApi;
import hivenative.plan.Declined;
import hivenative.plan.Shuffle;
import hivenative.topn.Ties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.parse.PTFInvocationSpec.NullOrder;
import org.apache.hadoop.hive.ql.parse.PTFInvocationSpec.Order;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.ptf.OrderExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowTableFunctionDef;

/** A window whose output is filtered by a rank, and what may be dropped before its shuffle. */
final class Window {
  private final Operator<?> operator;
  private final WindowTableFunctionDef definition;
  private Ties ties;
  private int limit = RankLimit.NONE;

  private Window(Operator<?> operator) {
    this.operator = operator;
    definition = (WindowTableFunctionDef) ((PTFDesc) operator.getConf()).getFuncDef();
  }

  /** Null unless the operator is a window, and all of its output meets a filter on a rank. */
  static Window at(Operator<?> operator) {
    if (!(operator.getConf() instanceof PTFDesc && ((PTFDesc) operator.getConf()).forWindowing())) {
      return null;
    }
    Window window = new Window(operator);
    window.findLimit();
    return window.ties == null ? null : window;
  }

  private void findLimit() {
    Map<String, Ties> ranks = new HashMap<>();
    for (WindowFunctionDef function : definition.getWindowFunctions()) {
      ranks.put(function.getAlias(), tiesOf(function));
    }
    for (Operator<?> at = operator; at.getNumChild() == 1; ) {
      at = at.getChildOperators().get(0);
      if (at.getConf() instanceof FilterDesc) {
        ExprNodeDesc predicate = ((FilterDesc) at.getConf()).getPredicate();
        if (Expressions.isStateful(predicate)) {
          return;
        }
        ranks.forEach((name, rule) -> tighten(rule, RankLimit.of(predicate, name)));
      } else if (!(at.getConf() instanceof SelectDesc)) {
        return;
      } else if (!((SelectDesc) at.getConf()).isSelStarNoCompute()) {
        SelectDesc select = (SelectDesc) at.getConf();
        if (select.getColList().stream().anyMatch(Expressions::isStateful)) {
          return;
        }
        Map<String, Ties> renamed = new HashMap<>();
        for (int i = 0; i < select.getColList().size(); i++) {
          String source = Expressions.nameOf(select.getColList().get(i));
          renamed.put(select.getOutputColumnNames().get(i), ranks.get(source));
        }
        ranks = renamed;
      }
    }
  }

  /** Null for any other function, also one that a user has given such a name. */
  private static Ties tiesOf(WindowFunctionDef function) {
    boolean builtIn =
        function.getWFnEval().getClass().getName().startsWith("org.apache.hadoop.hive.ql.udf.");
    return builtIn ? Ties.named(function.getName()) : null;
  }

  /** Any one limit is safe to prune by. */
  private void tighten(Ties rule, int n) {
    if (rule != null && (n < limit || (n == limit && ties != null && rule.compareTo(ties) < 0))) {
      ties = rule;
      limit = n;
    }
  }

  /** Declines unless the reducer's rows go straight to the window, and to nothing else. */
  void checkAlone(Operator<?> root) throws Declined {
    for (WindowFunctionDef function : definition.getWindowFunctions()) {
      Declined.unless(tiesOf(function) != null, function.getName() + "() needs the other rows");
    }
    Declined.unless(
        ((PTFDesc) operator.getConf()).getLlInfoExplain() == null
            && definition.getStartOfChain() == definition,
        "another function needs the other rows");
    for (Operator<?> at = root; at != operator; at = at.getChildOperators().get(0)) {
      Declined.unless(at.getNumChild() == 1, "its rows have a second consumer");
      Declined.unless(
          at.getConf() instanceof SelectDesc
              && (((SelectDesc) at.getConf()).isSelStarNoCompute()
                  || ((SelectDesc) at.getConf())
                      .getColList().stream().noneMatch(Expressions::isStateful)),
          "it shares its shuffle with another step");
    }
  }

  /**
   * The keys are the window's, since Hive may have merged a DISTRIBUTE BY or a SORT BY into the
   * sink. They must be what the sink sorts by first, which is all that the window relies on.
   */
  Pruning before(ReduceSinkDesc sink) throws Declined {
    List<ExprNodeDesc> sinkKeys = HiveApi.list(sink, "getKeyCols");
    List<ExprNodeDesc> sent = new ArrayList<>(sinkKeys);
    sent.addAll(HiveApi.list(sink, "getValueCols"));
    sent.addAll(HiveApi.list(sink, "getPartitionCols"));
    Declined.unless(
        sent.stream().allMatch(Expressions::isDeterministic), "it has a key such as rand()");
    Declined.unless(sink.getTopN() < 0 || sink.isPTFReduceSink(), "its shuffle has a LIMIT");

    Pruning pruning = new Pruning(ties, limit, sent);
    for (PTFExpressionDef key : definition.getPartition().getExpressions()) {
      pruning.groupBy(beforeShuffle(key.getExprNode(), sink));
    }
    for (OrderExpressionDef key : definition.getOrder().getExpressions()) {
      pruning.orderBy(
          beforeShuffle(key.getExprNode(), sink),
          key.getOrder() == Order.DESC,
          key.getNullOrder() == NullOrder.NULLS_FIRST);
    }
    for (ExprNodeDesc key : HiveApi.<ExprNodeDesc>list(sink, "getPartitionCols")) {
      Declined.unless(
          Expressions.isConstant(key) || pruning.isGroupKey(key), "its shuffle splits partitions");
    }

    Pruning sorted = new Pruning(ties, limit, Collections.emptyList());
    for (int i = 0; i < sinkKeys.size(); i++) {
      boolean descending = sink.getOrder().charAt(i) == '-';
      boolean nullsFirst = sink.getNullOrder().charAt(i) == 'a';
      if (sorted.keyCount() < pruning.groupKeyCount()) {
        sorted.groupBy(sinkKeys.get(i));
      } else if (sorted.keyCount() < pruning.keyCount()) {
        sorted.orderBy(sinkKeys.get(i), descending, nullsFirst);
      } else if (ties == Ties.ROW_NUMBER) {
        // People rely on a SORT BY to choose among tied rows.
        sorted.orderBy(sinkKeys.get(i), descending, nullsFirst);
        pruning.orderBy(sinkKeys.get(i), descending, nullsFirst);
      }
    }
    Declined.unless(sorted.hasKeysOf(pruning), "its shuffle sorts by other keys");
    for (ExprNodeDesc key : pruning.keys()) {
      Declined.unless(
          Expressions.hasPlainEquality(key), "it has a " + key.getTypeString() + " key");
    }
    return pruning;
  }

  private ExprNodeDesc beforeShuffle(ExprNodeDesc key, ReduceSinkDesc sink) throws Declined {
    Declined.unless(Expressions.isDeterministic(key), "it has a key such as rand()");
    ExprNodeDesc traced = key;
    for (Operator<?> at = operator; at.getNumParent() == 1; ) {
      at = at.getParentOperators().get(0);
      if (!(at.getConf() instanceof SelectDesc)) {
        break;
      }
      traced = Expressions.before((SelectDesc) at.getConf(), traced);
    }
    Map<String, ExprNodeDesc> sent = new HashMap<>();
    for (String column : Expressions.columnsIn(Collections.singleton(traced)).keySet()) {
      sent.put(column, Shuffle.sentAs(column, sink));
    }
    return Expressions.substitute(traced, column -> sent.get(Expressions.nameOf(column)));
  }

  @Override
  public String toString() {
    return ties + "() <= " + limit;
  }
}
