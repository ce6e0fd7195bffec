/** The deletion brake of withdraw.yaml and safeguards.yaml: values in, a value out, and no I/O. */
package dev.drover.safety.rules;
