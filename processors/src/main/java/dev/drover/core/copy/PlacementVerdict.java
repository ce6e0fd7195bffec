package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HeaderCases;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.WireName;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Whether any policy wants a copy on its edge: yes, no, or unknown because a list or a policy is incomplete. */
@HeaderCases("DroverVerdict")
public sealed interface PlacementVerdict {
    /**
     * At least one policy wants the copy. With no requests, the copy is a Namespace that only its contents need.
     *
     * @param share this edge's share of the replicas, if the object's replicas are divided
     * @param isFromRevision whether the object and the overrides are those of the revision at which the edge is kept
     */
    @WireName("Wanted")
    record Wanted(
            HubObject source,
            List<CopyRequest> requests,
            SyncOptions options,
            OptionalInt share,
            boolean isFromRevision)
            implements PlacementVerdict {
        public Wanted(HubObject source, List<CopyRequest> requests, SyncOptions options, OptionalInt share) {
            this(source, requests, options, share, false);
        }

        public Wanted(HubObject source, List<CopyRequest> requests, SyncOptions options) {
            this(source, requests, options, OptionalInt.empty());
        }

        public RenderInputs renderInputs() {
            List<ObjectKey> policies = new ArrayList<>(requests.size());
            List<CanonicalJson> changes = new ArrayList<>(0);
            for (CopyRequest request : requests) {
                policies.add(request.policy());
                changes.addAll(request.overrides());
            }
            return new RenderInputs(source.revision(), options, List.copyOf(policies), List.copyOf(changes), share);
        }
    }

    /** Complete lists show that no policy wants the copy. */
    @WireName("Unwanted")
    record Unwanted() implements PlacementVerdict {}

    /** The copy must stay as it is. The problem is null if the answer is expected within moments. */
    @WireName("Unknown")
    record Unknown(@Nullable Problem problem) implements PlacementVerdict {
        public static final Unknown PENDING = new Unknown(null);
        public static final Unknown NOT_IN_HELM_RECORD =
                because("it may belong to a Helm release elsewhere, whose record is missing, unreadable or lacks it");

        public static Unknown because(String cause) {
            return new Unknown(new Problem(ProblemReason.HELD, "left as it is, because " + cause));
        }
    }
}
