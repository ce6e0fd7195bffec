package dev.drover.gateway.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user that a request's {@code Impersonate-} headers ask for, and the rights that the hub requires for that. */
record Impersonation(HubUser user, List<HubRight> rights) {
    private static final String EXTRA = "impersonate-extra-";
    private static final String AUTHENTICATION = "authentication.k8s.io";
    private static final Pattern SERVICE_ACCOUNT = Pattern.compile("system:serviceaccount:([^:]+):([^:]+)");

    static Optional<Impersonation> of(MultiMap headers) {
        Optional<String> user = values(headers, "impersonate-user").stream().findFirst();
        boolean hasOthers =
                headers.names().stream().anyMatch(name -> name.matches("(?i)impersonate-(group|uid|extra-.*)"));
        if (user.isEmpty() && hasOthers) {
            throw GatewayHttp.refusal(403, "groups, a UID or extras can be impersonated only together with a user");
        }
        return user.map(name -> of(name, headers));
    }

    private static Impersonation of(String name, MultiMap headers) {
        List<HubRight> rights = new ArrayList<>();
        List<String> groups = new ArrayList<>(values(headers, "impersonate-group"));
        groups.forEach(group -> rights.add(right("", "groups", "", "", group)));
        Matcher account = SERVICE_ACCOUNT.matcher(name);
        if (account.matches()) {
            rights.add(right("", "serviceaccounts", "", account.group(1), account.group(2)));
            if (groups.isEmpty()) {
                groups.addAll(List.of("system:serviceaccounts", "system:serviceaccounts:" + account.group(1)));
            }
        } else {
            rights.add(right("", "users", "", "", name));
        }
        if (!name.equals("system:anonymous") && !groups.contains("system:unauthenticated")) {
            groups.add(HubUser.AUTHENTICATED);
        }
        Optional<String> uid = values(headers, "impersonate-uid").stream().findFirst();
        uid.ifPresent(given -> rights.add(right(AUTHENTICATION, "uids", "", "", given)));
        Map<String, List<String>> extra = extra(headers);
        extra.forEach((key, values) ->
                values.forEach(value -> rights.add(right(AUTHENTICATION, "userextras", key, "", value))));
        return new Impersonation(new HubUser(name, uid.orElse(""), groups, extra), rights);
    }

    private static Map<String, List<String>> extra(MultiMap headers) {
        Map<String, List<String>> extra = new HashMap<>();
        for (String header : headers.names()) {
            String lower = header.toLowerCase(Locale.ROOT);
            if (lower.startsWith(EXTRA)) {
                extra.put(URLDecoder.decode(lower.substring(EXTRA.length()), UTF_8), values(headers, header));
            }
        }
        return extra;
    }

    /** Netty reads one character for each byte of a header, and clients write UTF-8. */
    private static List<String> values(MultiMap headers, String name) {
        return headers.getAll(name).stream()
                .map(value -> new String(value.getBytes(ISO_8859_1), UTF_8))
                .filter(value -> !value.isEmpty())
                .toList();
    }

    private static HubRight right(String group, String resource, String subresource, String namespace, String name) {
        return new HubRight("impersonate", group, resource, subresource, namespace, name);
    }
}
