package dev.drover.core;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an enum or a sealed interface on whose cases the routes branch, and names the message header that carries the
 * case. The header's value is the name of the enum constant, or the {@link WireName} of the record.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface HeaderCases {
    String value();
}
