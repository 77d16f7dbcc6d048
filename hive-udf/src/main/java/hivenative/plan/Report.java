package hivenative.plan;

import java.util.LinkedHashSet;
import java.util.Set;

/** What the hook did to one statement and why, for its line in the log. */
public final class Report {
  private final Set<String> entries = new LinkedHashSet<>();

  /** Adds a clause such as "rewrote count(DISTINCT) in Reducer 2". */
  public void add(String entry) {
    entries.add(entry);
  }

  @Override
  public String toString() {
    return entries.isEmpty()
        ? "left the plan alone: nothing in it to speed up"
        : String.join("; ", entries);
  }
}
