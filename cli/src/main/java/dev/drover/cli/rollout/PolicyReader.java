package dev.drover.cli.rollout;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.LabelSyntax;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiResponse;
import java.util.Optional;

/** Gets one Propagation that has a rollout. It needs no right but {@code get} on that Propagation. */
public record PolicyReader(BlockingKubeClient hub, String name) {
    /** How long a command pauses between two reads of a status that it waits for. */
    public static final long POLL_MILLIS = 250;

    public PolicyReader {
        if (!LabelSyntax.isDomain(name)) {
            throw new DroverException("'" + name + "' cannot name a Propagation; `drover status` lists the hub's");
        }
    }

    ObjectKey key() {
        return new ObjectKey(Kind.PROPAGATION, "", name);
    }

    public PolicyRolloutStatus read() {
        return parse(get());
    }

    /** Empty while the hub is not serving, so that a command which waits outlasts a restart of the hub. */
    public Optional<PolicyRolloutStatus> poll() {
        ApiResponse response = get();
        return response.isOutage() ? Optional.empty() : Optional.of(parse(response));
    }

    private ApiResponse get() {
        return hub.get(ApiPaths.object(BlockingKubeClient.API, "propagations", "", name));
    }

    private PolicyRolloutStatus parse(ApiResponse response) {
        if (response.isAbsent(key())) {
            throw new DroverException("the hub has no Propagation " + name + "; `drover status` lists those it has");
        }
        if (response.isNotFound()) {
            throw hub.notInstalled();
        }
        PolicyRolloutStatus status = new PolicyRolloutStatus(hub.require(response));
        if (!status.hasRollout()) {
            throw new DroverException("the Propagation " + name + " has no spec.rollout, so it has no waves and no"
                    + " revisions; `drover wait " + name + "` waits for its edges");
        }
        return status;
    }
}
