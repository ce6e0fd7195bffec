package dev.drover.gateway.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/** A user of the hub, as its API server would know them. The UID is empty if it is not known. */
public record HubUser(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
    static final String AUTHENTICATED = "system:authenticated";

    /** Reads the {@code status.user} of a TokenReview. */
    static HubUser read(JsonNode user) {
        Map<String, List<String>> extra = new HashMap<>();
        user.path("extra").forEachEntry((key, values) -> extra.put(key, Json.strings(values)));
        return new HubUser(
                Json.text(user, "username"), Json.text(user, "uid"), Json.strings(user.path("groups")), extra);
    }

    /** The user that a verified client certificate names: the common name, with the organisations as groups. */
    static Optional<HubUser> of(X509Certificate certificate) {
        List<String> names = new ArrayList<>();
        List<String> groups = new ArrayList<>();
        try {
            for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
                names.addAll(values(part, "CN"));
                groups.addAll(values(part, "O"));
            }
        } catch (NamingException unreadable) {
            return Optional.empty();
        }
        groups.add(AUTHENTICATED);
        return names.stream()
                .reduce((earlier, later) -> later)
                .filter(name -> !name.isEmpty())
                .map(name -> new HubUser(name, "", groups, Map.of()));
    }

    /** Go puts all of a subject's organisations into one part. */
    private static List<String> values(Rdn part, String type) throws NamingException {
        Attribute attribute = part.toAttributes().get(type);
        return attribute == null
                ? List.of()
                : Collections.list(attribute.getAll()).stream()
                        .map(String::valueOf)
                        .toList();
    }

    /** The spec of a SubjectAccessReview of this user, without the right in question. */
    ObjectNode toReviewSpec() {
        ObjectNode spec = Json.object().put("user", name).put("uid", uid);
        groups.forEach(spec.putArray("groups")::add);
        ObjectNode extras = spec.putObject("extra");
        extra.forEach((key, values) -> values.forEach(extras.putArray(key)::add));
        return spec;
    }
}
