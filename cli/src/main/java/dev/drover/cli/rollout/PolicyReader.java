package dev.drover.cli.rollout;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyNames;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiResponse;
import java.util.Optional;

/** Gets one policy that has a rollout. It needs no right but {@code get} on that policy. */
public record PolicyReader(BlockingKubeClient hub, ObjectKey key) {
    public String title() {
        return PolicyNames.title(key);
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
        return hub.get(PolicyNames.path(key));
    }

    private PolicyRolloutStatus parse(ApiResponse response) {
        if (response.isAbsent(key)) {
            throw PolicyNames.notFound(key);
        }
        if (response.isNotFound()) {
            throw hub.notInstalled();
        }
        PolicyRolloutStatus status = new PolicyRolloutStatus(hub.require(response));
        if (!status.hasRollout()) {
            throw new DroverException("the " + key.kind().name() + " " + title() + " has no spec.rollout, so it has no"
                    + " waves and no revisions; `drover wait " + title() + "` waits for its edges");
        }
        return status;
    }
}
