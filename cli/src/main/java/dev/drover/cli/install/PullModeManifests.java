package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxNames;
import java.util.List;
import java.util.Optional;

/** Installs and checks what only pull edges need on the hub: the two mailbox CRDs and the agents' ClusterRole. */
public record PullModeManifests(HubInstaller installer) {
    /**
     * The text that {@code drover install} prints for this part.
     *
     * @param installed continues the list of what was installed
     */
    public record Outcome(String installed, Optional<String> remark) {}

    private static final List<ApiResource> KINDS = List.of(MailboxNames.INDEXES, MailboxNames.WORKS);

    private static final String ROLE = "agent/hub-role.yaml";

    public Outcome install() {
        ApiResponse indexes = installer.send(BundledManifests.definition(MailboxNames.INDEXES.plural()));
        if (indexes.code() == 403) {
            // An account that was granted only what push edges need must still be able to upgrade.
            String remark = "Left out what pull edges need, which this account may not install: " + indexes.message();
            return new Outcome("", Optional.of(remark));
        }
        installer.require(indexes);
        boolean isOurs = installer.installThirdPartyCrd(BundledManifests.definition(MailboxNames.WORKS.plural()));
        installer.apply(BundledManifests.read(ROLE).get(0));
        KINDS.forEach(kind -> installer.awaitServed(api(kind), kind.plural()));
        String rest = ", the ClusterRole " + MailboxNames.AGENT;
        return isOurs
                ? new Outcome(", MailboxIndex, ManifestWork" + rest, Optional.empty())
                : new Outcome(", MailboxIndex" + rest, Optional.of(HubInstaller.leftAlone("ManifestWork")));
    }

    public void requireInstalled() {
        BlockingKubeClient hub = installer.hub();
        JsonNode role = BundledManifests.read(ROLE).get(0);
        List<String> paths = List.of(BundledManifests.path(role), ApiPaths.namespace(Ownership.SYSTEM_NAMESPACE));
        if (!KINDS.stream().allMatch(kind -> installer.isServed(api(kind), kind.plural()))
                || paths.stream()
                        .anyMatch(path -> hub.send(ApiRequest.get(path)).isNotFound())) {
            throw new DroverException(
                    "the hub at " + hub.address() + " lacks what pull edges need; run `drover install`");
        }
    }

    private static String api(ApiResource resource) {
        return resource.kind().apiVersion(resource.preferredVersion());
    }
}
