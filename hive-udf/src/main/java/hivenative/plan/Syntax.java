package hivenative.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** Searches a statement's syntax tree. Tokens go by name, since their numbers change by version. */
public final class Syntax {
  private Syntax() {}

  /** Whether the node is a token such as {@code TOK_QUERY}. */
  public static boolean is(ASTNode node, String token) {
    return node.getToken() != null && token.equals(node.getText());
  }

  /** The matching nodes at and under {@code root}. No recursion: generated SQL can be deep. */
  public static List<ASTNode> find(ASTNode root, Predicate<ASTNode> wanted) {
    List<ASTNode> found = new ArrayList<>();
    Deque<ASTNode> pending = new ArrayDeque<>();
    for (ASTNode node = root; node != null; node = pending.poll()) {
      if (wanted.test(node)) {
        found.add(node);
      }
      for (int i = 0; i < node.getChildCount(); i++) {
        pending.add((ASTNode) node.getChild(i));
      }
    }
    return found;
  }

  /** Whether {@link #find} finds any. */
  public static boolean contains(ASTNode root, Predicate<ASTNode> wanted) {
    return !find(root, wanted).isEmpty();
  }
}
