//! The rules, each in a file of its own. `fixtures/lint` has a bad and a good input for each.

mod against_range;
mod backspace_in_pattern;
mod blank_value;
mod class_is_datatype;
mod class_is_shape;
mod class_not_a_shape;
mod closed_forbids_inherited;
mod datatype_is_class;
mod deprecated_term;
mod disjoint_classes;
mod empty_alternative;
mod ill_formed;
mod ill_formed_language;
mod ill_typed_literal;
mod incomplete_constraint;
mod loose_anchors;
mod not_in_ontology;
mod path_is_shape;
mod path_near_miss;
mod pattern_beyond_xpath;
mod pattern_matches_everything;
mod prefix_without_separator;
mod query_without_this;
mod redundant_constraint;
mod target_near_miss;
mod two_spellings;
mod unbound_variable;
mod undeclared_prefix;
mod undefined_shape;
mod unknown_term;
mod unreached_shape;
mod unsatisfiable_shape;
mod unsupported;
mod unusable_property;
mod value_fails_shape;
mod wrong_kind_of_term;
mod wrong_namespace;
mod zero_minimum;

use super::Rule;

/// In the order of the manual.
pub const RULES: &[&Rule] = &[
    &ill_formed::RULE,
    &ill_typed_literal::RULE,
    &ill_formed_language::RULE,
    &unsupported::RULE,
    &unknown_term::RULE,
    &wrong_namespace::RULE,
    &prefix_without_separator::RULE,
    &undefined_shape::RULE,
    &path_is_shape::RULE,
    &class_is_shape::RULE,
    &class_is_datatype::RULE,
    &datatype_is_class::RULE,
    &two_spellings::RULE,
    &backspace_in_pattern::RULE,
    &unsatisfiable_shape::RULE,
    &unusable_property::RULE,
    &closed_forbids_inherited::RULE,
    &value_fails_shape::RULE,
    &blank_value::RULE,
    &unreached_shape::RULE,
    &incomplete_constraint::RULE,
    &empty_alternative::RULE,
    &pattern_matches_everything::RULE,
    &loose_anchors::RULE,
    &query_without_this::RULE,
    &unbound_variable::RULE,
    &not_in_ontology::RULE,
    &wrong_kind_of_term::RULE,
    &against_range::RULE,
    &disjoint_classes::RULE,
    &deprecated_term::RULE,
    &class_not_a_shape::RULE,
    &pattern_beyond_xpath::RULE,
    &undeclared_prefix::RULE,
    &target_near_miss::RULE,
    &path_near_miss::RULE,
    &zero_minimum::RULE,
    &redundant_constraint::RULE,
];
