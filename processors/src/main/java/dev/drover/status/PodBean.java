package dev.drover.status;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.delivery.PodReader;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The bean {@code pods}: reads the pods of the copies that policies show as not ready. */
public final class PodBean {
    private final PodDiagnosisCache notes;
    private final PodReader reader;

    public PodBean(PodDiagnosisCache notes, PodReader reader) {
        this.notes = notes;
        this.reader = reader;
    }

    public List<CopyKey> takeUnread() {
        return notes.takeUnread();
    }

    public boolean isListed(CopyKey copy) {
        return notes.isListed(copy);
    }

    /** Gives the policies that have something new to say. */
    public CompletableFuture<Set<ObjectKey>> read(CopyKey copy) {
        return reader.trouble(copy).thenApply(answer -> notes.record(copy, answer));
    }

    public Duration interval() {
        return notes.interval();
    }
}
