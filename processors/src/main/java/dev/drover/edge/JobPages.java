package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Ledger;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import dev.drover.plan.Count;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The ConfigMaps {@code jobs-<hub id>-1}, {@code -2} and so on, which hold the runs of Jobs that an edge's ledger has
 * no room for. The ledger says how many there are. It is a stored format. Only the edge's own exchange calls this.
 */
final class JobPages {
    private static final String COUNT = "jobPages";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    /** More pages than an etcd can hold. A damaged ledger cannot make Drover read without end. */
    private static final int MOST = 10_000;

    /** A ConfigMap, which may not exist, and the runs in it. */
    private record Page(Ledger stored, Map<ObjectKey, Run> runs) {
        Page(Ledger stored) {
            this(stored, RunNotes.read(stored));
        }
    }

    private final String hubId;
    private final List<Page> pages = new ArrayList<>();
    private boolean isRead;

    JobPages(String hubId) {
        this.hubId = hubId;
    }

    /** Reads the pages that the ledger counts, and any that follow them, unless they are known already. */
    CompletableFuture<Void> read(ApiServer server, Ledger ledger) {
        if (isRead && (ledger.exists() || pages.isEmpty())) {
            return DONE;
        }
        pages.clear();
        isRead = false;
        return readNext(server, Math.min(Count.parse(ledger.note(COUNT)), MOST)).thenRun(() -> isRead = true);
    }

    private CompletableFuture<Void> readNext(ApiServer server, long counted) {
        return Ledger.read(server, name(pages.size()), TIMEOUT).thenCompose(page -> {
            if (!page.exists() && pages.size() >= counted) {
                return DONE;
            }
            pages.add(new Page(page));
            return readNext(server, counted);
        });
    }

    private String name(int index) {
        return "jobs-" + hubId + "-" + (index + 1);
    }

    /** Has the pages read again, since a write has failed or the edge is another cluster. */
    void doubt() {
        isRead = false;
    }

    boolean isAnyMissing() {
        return pages.stream().anyMatch(page -> !page.stored().exists());
    }

    List<Map<ObjectKey, Run>> runs() {
        return pages.stream().map(Page::runs).toList();
    }

    static Ledger counting(Ledger ledger, int pages) {
        return ledger.withNote(COUNT, pages == 0 ? "" : Integer.toString(pages));
    }

    /** Creates empty pages up to this number. A page that the ledger counts and the edge lacks seems lost. */
    CompletableFuture<Void> extend(ApiServer server, int count) {
        return pages.size() >= count
                ? DONE
                : Ledger.blank(name(pages.size())).write(server).thenCompose(page -> {
                    pages.add(new Page(page));
                    return extend(server, count);
                });
    }

    /** Writes the pages that differ from these, and deletes the ones beyond. The ledger must count them already. */
    CompletableFuture<Void> write(ApiServer server, List<Map<ObjectKey, Run>> wanted) {
        CompletableFuture<Void> done = DONE;
        for (int index = 0; index < wanted.size(); index++) {
            done = after(done, writing(server, index, wanted.get(index)));
        }
        for (int index = pages.size() - 1; index >= wanted.size(); index--) {
            Ledger spare = pages.get(index).stored();
            done = after(done, () -> spare.delete(server).thenRun(() -> pages.remove(pages.size() - 1)));
        }
        return done;
    }

    private Supplier<CompletableFuture<Void>> writing(ApiServer server, int index, Map<ObjectKey, Run> runs) {
        Page page = pages.get(index);
        return () -> page.stored().exists() && page.runs().equals(runs)
                ? DONE
                : RunNotes.with(page.stored(), runs).write(server).thenAccept(next -> pages.set(index, new Page(next)));
    }

    private static CompletableFuture<Void> after(
            CompletableFuture<Void> earlier, Supplier<CompletableFuture<Void>> step) {
        return earlier.thenCompose(done -> step.get());
    }
}
