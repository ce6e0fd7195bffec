package dev.drover.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.PacedReader;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** Copies a pod's log to standard output as it arrives, and takes it no faster than that is read. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class LogStream implements PacedReader {
    /** Any control character but a line's end, a tab, or the start of a colour's code. */
    private static final Pattern UNSAFE = Pattern.compile("(?!\\e\\[[0-9;]*+m|\\r\\n)[\\p{Cc}&&[^\\n\\t]]");

    /** A longer line is printed in parts. */
    private static final int MAX_LINE_BYTES = 1 << 20;

    private final PrintStream out;
    private final boolean isTerminal;
    private final boolean isFollowing;
    private final ExecutorService printer =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("drover-log", true));
    private final CompletableFuture<ApiResponse> unread = new CompletableFuture<>();

    /** The start of a line for a terminal. Only the printer's thread uses it. */
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    private volatile CompletableFuture<Void> printed = CompletableFuture.completedFuture(null);

    /** A pipe or a file gets the very bytes. On a terminal, a log may colour its text, but send no other command. */
    public LogStream(PrintStream out, boolean isTerminal, boolean isFollowing) {
        this.out = out;
        this.isTerminal = isTerminal;
        this.isFollowing = isFollowing;
    }

    /** Returns the response once the log has ended, or nobody reads the output. It may be called only once. */
    public ApiResponse copy(ApiReader server, ApiRequest request) {
        CompletableFuture<ApiResponse> transfer = server.stream(request, this);
        unread.thenAccept(transfer::complete);
        ApiResponse response = transfer.join();
        CompletableFuture.runAsync(this::printLine, printer).join();
        return response;
    }

    @Override
    public void onContentType(String contentType) {
        // A log is text, whatever its server calls it.
    }

    @Override
    public boolean onStart() {
        return isFollowing;
    }

    @Override
    public void onChunk(byte[] bytes) {
        printed = CompletableFuture.runAsync(() -> print(bytes), printer);
    }

    @Override
    public CompletableFuture<?> capacity() {
        return printed;
    }

    private void print(byte[] bytes) {
        if (isTerminal) {
            for (byte each : bytes) {
                line.write(each);
                if (each == '\n' || line.size() >= MAX_LINE_BYTES) {
                    printLine();
                }
            }
        } else {
            out.write(bytes, 0, bytes.length);
        }
        if (out.checkError()) {
            unread.complete(new ApiResponse(200, ""));
        }
    }

    private void printLine() {
        out.print(UNSAFE.matcher(line.toString(UTF_8))
                .replaceAll(found ->
                        "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0))));
        out.flush();
        line.reset();
    }
}
