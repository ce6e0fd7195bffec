package dev.drover.preview;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import java.util.List;
import java.util.Set;

/** The steps of the pipeline that a preview runs synchronously on its caches. None of them writes to a server. */
public interface PreviewSteps extends AutoCloseable {
    /** Has each policy choose its edges, and tracks every copy that is wanted or exists. */
    void place();

    /** Decides whether a copy is wanted, and renders it. The result has passed no gate. */
    DesiredState desiredState(CopyKey copy);

    /** As {@link #desiredState}, but from the revision that {@link #reviewRollouts} has put the copy's edge on. */
    DesiredState desiredStateAtRevision(CopyKey copy);

    /** Has the workloads with {@code restartOnChange} rendered as if these ConfigMaps and Secrets had been written. */
    void assumeWritten(Set<CopyKey> settings);

    /** How many threads should call {@link #desiredState} at once. */
    int renderThreads();

    /**
     * Decides which edges each policy's rollout admits, once every copy has had its dry run. Returns the copies of
     * which an edge's revision may ask something else than the hub's present objects do.
     */
    Set<CopyKey> reviewRollouts();

    /** Confirms that a copy is unwanted. The fresh list of the hub replaces the grace period and the live read. */
    void confirmRemoval(CopyKey copy);

    /** Has the brake count these removals, and engage or disengage. */
    void reviewBrake(List<CopyKey> removals);

    DesiredState passGates(CopyKey copy, DesiredState desired);

    @Override
    void close();
}
