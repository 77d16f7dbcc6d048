package hivenative.topn;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.junit.jupiter.api.Test;

/** The fuzz target of order text, and the replay of its corpus. */
public final class OrderTextTest {
  private static final List<String> NAMES = Arrays.asList("ts", "desc", "a`b", "时间", "2", "tags");
  private static final List<TypeInfo> TYPES =
      TypeInfoUtils.getTypeInfosFromTypeString("bigint,string,date,double,int,array<int>");

  /** Any text is refused with a position, or means the same as its plainest spelling. */
  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    check(text, NAMES);
    check(text, null);
  }

  private static void check(String text, List<String> names) {
    String plain;
    try {
      plain = spell(OrderText.parse(text, names, TYPES), names);
    } catch (IllegalArgumentException e) {
      if (!e.getMessage().startsWith("order '" + text + "', position ")) {
        throw e;
      }
      return;
    }
    if (!plain.equals(spell(OrderText.parse(plain, names, TYPES), names))) {
      throw new AssertionError("'" + text + "' differs from '" + plain + "'");
    }
  }

  private static String spell(List<SortKey> keys, List<String> names) {
    return keys.stream()
        .map(key -> (names == null ? "" : key.field + 1 + " ") + key)
        .collect(Collectors.joining(", "));
  }

  @Test
  void theCorpusStillPasses() throws IOException {
    File[] corpus = new File("../tests/fuzz/corpus/order_text").listFiles();
    assertTrue(corpus.length > 0);
    for (File file : corpus) {
      fuzzerTestOneInput(Files.readAllBytes(file.toPath()));
    }
  }
}
