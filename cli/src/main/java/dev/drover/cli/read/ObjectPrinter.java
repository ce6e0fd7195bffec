package dev.drover.cli.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.cli.terminal.LiveRegion;
import dev.drover.core.ApiResource;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Prints the pages that edges send for {@code drover get}, with a line of progress below them on a terminal. Any thread
 * may call it. A reader of the output that is slow holds up the threads, and so the edges.
 */
public final class ObjectPrinter {
    /** One way to print. It may hold a bounded number of pages back until it is flushed. */
    public interface Format {
        /** Returns the number of objects in the page. */
        int add(String edge, ApiResource resource, ObjectNode page);

        void flush();

        default void end() {}
    }

    private final PrintWriter out;
    private final StringWriter pending = new StringWriter();
    private final Format format;
    private final Optional<LiveRegion> progress;

    @GuardedBy("this")
    private long objects;

    public ObjectPrinter(PrintWriter out, boolean showsProgress, Function<PrintWriter, Format> formats) {
        this.out = out;
        this.format = formats.apply(new PrintWriter(pending));
        this.progress = showsProgress ? Optional.of(new LiveRegion(out)) : Optional.empty();
    }

    synchronized void add(String edge, ApiResource resource, ObjectNode page) {
        objects += format.add(edge, resource, page);
        printWholeLines();
    }

    /** Prints what the format has held back, and then the progress, unless that is empty. */
    synchronized void flush(String status) {
        format.flush();
        printWholeLines();
        progress.ifPresent(region -> {
            if (status.isEmpty()) {
                region.clear();
            } else {
                region.draw(List.of(status));
            }
        });
    }

    /** Returns the number of objects that were printed. */
    public synchronized long end() {
        format.end();
        printWholeLines();
        return objects;
    }

    /** False once nobody reads the output, as after {@code | head}. */
    boolean isOpen() {
        return !out.checkError();
    }

    /** The line of progress would overwrite a line that has not ended. */
    private void printWholeLines() {
        StringBuffer text = pending.getBuffer();
        int end = text.lastIndexOf("\n") + 1;
        if (end > 0) {
            progress.ifPresent(LiveRegion::clear);
            out.append(text, 0, end).flush();
            text.delete(0, end);
        }
    }
}
