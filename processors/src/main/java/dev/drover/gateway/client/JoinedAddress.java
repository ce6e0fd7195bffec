package dev.drover.gateway.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.auth.RestConfig;
import java.net.URL;

/**
 * The extension of an agent's kubeconfig in which {@code join} notes the address that was published at the time. It
 * tells an address that somebody chose for this agent from one that the gateway has left since. It is a stored format.
 */
public final class JoinedAddress {
    private static final String NAME = "drover.dev/gateway";
    private static final String URL = "publishedUrl";
    private static final String AUTHORITY = "publishedCaSha256";

    private JoinedAddress() {}

    /** The list {@code extensions} of the kubeconfig's cluster. */
    public static ArrayNode extensions(GatewayAddress published) {
        ArrayNode extensions = Json.array();
        ObjectNode note = extensions.addObject().put("name", NAME).putObject("extension");
        note.put(URL, published.url()).put(AUTHORITY, AgentToken.hash(published.authority()));
        return extensions;
    }

    /** Where an agent starts that has learnt nothing yet. */
    static KnownAddresses initial(RestConfig kubeconfig) {
        GatewayAddress own = GatewayAddress.of(kubeconfig);
        JsonNode note = kubeconfig
                .clusterExtensions
                .valueStream()
                .filter(extension -> Json.text(extension, "name").equals(NAME))
                .map(extension -> extension.path("extension"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        boolean followsAuthority = Json.text(note, AUTHORITY).equals(AgentToken.hash(own.authority()));
        return new KnownAddresses(own, own, Json.text(note, URL).equals(own.url()), followsAuthority);
    }
}
