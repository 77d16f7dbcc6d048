import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/**
 * Writes ORC files as Hive does by default, on every core.
 *
 * <p>Usage: {@code Generate FOLDER ROWS FILES SEED COLUMN...}, with columns as {@link Column} reads
 * them. A value depends only on the seed, the column's name and the row's number.
 */
final class Generate {
  private Generate() {}

  public static void main(String[] args) {
    long rows = Long.parseLong(args[1]);
    int files = Integer.parseInt(args[2]);
    List<Column> columns =
        Arrays.stream(args, 4, args.length).map(text -> new Column(text, args[3])).toList();
    IntStream.range(0, files)
        .parallel()
        .forEach(
            file -> {
              Path path = new Path(args[0], String.format("%06d_0", file));
              try {
                write(path, columns, rows * file / files, rows * (file + 1) / files);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private static void write(Path path, List<Column> columns, long first, long end)
      throws IOException {
    TypeDescription schema = TypeDescription.createStruct();
    columns.forEach(column -> schema.addField(column.name, column.type));
    Configuration conf = new Configuration();
    OrcFile.WriterOptions options =
        OrcFile.writerOptions(conf)
            .setSchema(schema)
            .fileSystem(FileSystem.getLocal(conf).getRawFileSystem());
    VectorizedRowBatch batch = schema.createRowBatch();
    try (Writer writer = OrcFile.createWriter(path, options)) {
      for (long row = first; row < end; row += batch.getMaxSize()) {
        batch.reset();
        batch.size = (int) Math.min(batch.getMaxSize(), end - row);
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).fill(batch.cols[i], row, batch.size);
        }
        writer.addRowBatch(batch);
      }
    }
  }
}
