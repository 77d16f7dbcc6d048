package hivenative.plan.distinct;

import hivenative.plan.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.session.SessionState;

/** All that a statement says: its own syntax tree, those of its views, and the tables they read. */
final class StatementText {
  final List<Table> tables = new ArrayList<>();
  private final List<ASTNode> trees = new ArrayList<>();

  StatementText(ASTNode statement) throws ParseException {
    Set<String> seen = new HashSet<>();
    trees.add(statement);
    for (int i = 0; i < trees.size(); i++) {
      for (ASTNode reference : Syntax.find(trees.get(i), node -> Syntax.is(node, "TOK_TABREF"))) {
        ASTNode name = (ASTNode) reference.getChild(0);
        Table table = seen.add(name.toStringTree()) ? lookUp(name) : null;
        if (table != null && table.isView()) {
          trees.add(ParseUtils.parse(table.getViewExpandedText(), null));
        } else if (table != null) {
          tables.add(table);
        }
      }
    }
  }

  boolean contains(Predicate<ASTNode> wanted) {
    return trees.stream().anyMatch(tree -> Syntax.contains(tree, wanted));
  }

  /** Null for a name that is no table, such as that of a WITH clause. */
  private static Table lookUp(ASTNode name) {
    String first = BaseSemanticAnalyzer.unescapeIdentifier(name.getChild(0).getText());
    try {
      if (name.getChildCount() == 1) {
        return Hive.get().getTable(SessionState.get().getCurrentDatabase(), first, false);
      }
      String second = BaseSemanticAnalyzer.unescapeIdentifier(name.getChild(1).getText());
      return Hive.get().getTable(first, second, false);
    } catch (HiveException e) {
      // If it matters, Hive's own planning reports it.
      return null;
    }
  }
}
