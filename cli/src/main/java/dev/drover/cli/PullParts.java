package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.mailbox.Addresses;
import dev.drover.model.DroverException;
import dev.drover.model.Marks;
import dev.drover.model.Resource;
import java.util.List;
import java.util.Optional;

/** What only pull edges need on the hub: the two kinds of a mailbox, and the agents' role. */
final class PullParts {
    /**
     * How the install went.
     *
     * @param installed continues the list of what was installed
     */
    record Outcome(String installed, Optional<String> remark) {}

    private static final List<Resource> KINDS = List.of(Addresses.INDEXES, Addresses.WORKS);

    private final Connection hub;
    private final Installer installer;
    private final JsonNode role = Manifests.read("agent/hub-role.yaml").get(0);

    PullParts(Connection hub) {
        this.hub = hub;
        this.installer = new Installer(hub);
    }

    Outcome install() {
        Reply indexes = installer.send(Manifests.definition(Addresses.INDEXES.plural()));
        if (indexes.code() == 403) {
            // An account that was granted only what push edges need must still be able to upgrade.
            return new Outcome(
                    "",
                    Optional.of(
                            "Left out what pull edges need, which this account may not install: " + indexes.message()));
        }
        installer.require(indexes);
        boolean isOurs = new BorrowedDefinition(installer, Manifests.definition(Addresses.WORKS.plural())).install();
        installer.apply(role);
        KINDS.forEach(kind -> installer.awaitServed(api(kind), kind.plural()));
        String rest = ", the ClusterRole " + Addresses.AGENT;
        return isOurs
                ? new Outcome(", MailboxIndex, ManifestWork" + rest, Optional.empty())
                : new Outcome(", MailboxIndex" + rest, Optional.of(BorrowedDefinition.remark("ManifestWork")));
    }

    void requireInstalled() {
        if (!KINDS.stream().allMatch(kind -> installer.isServed(api(kind), kind.plural()))
                || hub.send(Request.get(Manifests.path(role))).isNotFound()
                || hub.send(Request.get(ApiPaths.namespace(Marks.SYSTEM_NAMESPACE)))
                        .isNotFound()) {
            throw new DroverException(
                    "the hub at " + hub.address() + " lacks what pull edges need; run `drover install`");
        }
    }

    private static String api(Resource resource) {
        return resource.kind().apiVersion(resource.preferredVersion());
    }
}
