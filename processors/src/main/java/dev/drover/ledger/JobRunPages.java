package dev.drover.ledger;

import dev.drover.core.ObjectKey;
import dev.drover.core.copy.HubEpoch;
import dev.drover.core.copy.JobRun;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Reads, caches and writes the ConfigMaps {@code jobs-<hub id>-1}, {@code -2} and so on, which hold the Job runs that
 * an edge's ledger has no room for. The ledger says how many pages there are. It is a stored format. Only the edge's
 * own exchange on the {@code edges} queue calls this class.
 */
public final class JobRunPages {
    private static final String COUNT = "jobPages";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    /** More pages than an etcd can hold. A damaged ledger cannot make Drover read without end. */
    private static final int MOST_PAGES = 10_000;

    /** A ConfigMap, which may not exist, and the runs in it. */
    private record Page(Ledger stored, Map<ObjectKey, JobRun> runs) {
        Page(Ledger stored) {
            this(stored, JobRunCodec.read(stored));
        }
    }

    private final String hubId;
    private final List<Page> pages = new ArrayList<>();
    private boolean isRead;

    public JobRunPages(String hubId) {
        this.hubId = hubId;
    }

    /** Reads the pages that the ledger counts, and any that follow them, unless they are known already. */
    public CompletableFuture<Void> read(KubeClient server, Ledger ledger) {
        if (isRead && (ledger.exists() || pages.isEmpty())) {
            return DONE;
        }
        pages.clear();
        isRead = false;
        return readNext(server, Math.min(HubEpoch.parse(ledger.value(COUNT)), MOST_PAGES))
                .thenRun(() -> isRead = true);
    }

    private CompletableFuture<Void> readNext(KubeClient server, long counted) {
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

    /** Makes the next {@link #read} fetch the pages, after a failed write or a change of cluster. */
    public void invalidate() {
        isRead = false;
    }

    public boolean isAnyMissing() {
        return pages.stream().anyMatch(page -> !page.stored().exists());
    }

    public List<Map<ObjectKey, JobRun>> runs() {
        return pages.stream().map(Page::runs).toList();
    }

    public static Ledger withPageCount(Ledger ledger, int pages) {
        return ledger.withValue(COUNT, pages == 0 ? "" : Integer.toString(pages));
    }

    /** Creates empty pages until there are this many. */
    public CompletableFuture<Void> createUpTo(KubeClient server, int count) {
        return pages.size() >= count
                ? DONE
                : Ledger.blank(name(pages.size())).write(server).thenCompose(page -> {
                    pages.add(new Page(page));
                    return createUpTo(server, count);
                });
    }

    /** Writes the pages that differ, and deletes those beyond. The ledger must already count the wanted pages. */
    public CompletableFuture<Void> write(KubeClient server, List<Map<ObjectKey, JobRun>> wanted) {
        CompletableFuture<Void> done = DONE;
        for (int index = 0; index < wanted.size(); index++) {
            int next = index;
            done = done.thenCompose(earlier -> writePage(server, next, wanted.get(next)));
        }
        for (int index = pages.size() - 1; index >= wanted.size(); index--) {
            Ledger spare = pages.get(index).stored();
            done = done.thenCompose(earlier -> spare.delete(server)).thenRun(() -> pages.remove(pages.size() - 1));
        }
        return done;
    }

    private CompletableFuture<Void> writePage(KubeClient server, int index, Map<ObjectKey, JobRun> runs) {
        Page page = pages.get(index);
        return page.stored().exists() && page.runs().equals(runs)
                ? DONE
                : JobRunCodec.with(page.stored(), runs)
                        .write(server)
                        .thenAccept(next -> pages.set(index, new Page(next)));
    }
}
