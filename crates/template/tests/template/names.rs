//! What a source reads, and renaming the steps in it.

use reprise_template::{paths_read, rename_steps, resolved_paths_read, whole_paths_read};

fn dotted(paths: Vec<Vec<&str>>) -> Vec<String> {
    paths.iter().map(|path| path.join(".")).collect()
}

fn renamed(source: &str, to: &str) -> String {
    rename_steps(source, |id| (id == "old").then(|| to.to_owned()))
}

#[test]
fn paths_are_found_in_every_place_and_in_order() {
    let source = "x.text {{ a.b['c'][0][d.e].f | default: g.h | append: 'x.quoted' }}{{ alone }}\
        {% if i.j > k.l %}{% cycle m.n: o.p %}{% elsif q.r %}{% endif %}{% comment %}{{ x.comment }}{% endcomment %}\
        {% case s.t %}{% when u.v %}{% endcase %}{% for n in (w.x..y.z) limit: aa.bb %}{% else %}{{ cc.dd }}{% endfor %}\
        {% action 'a', id: ee.ff %}";
    let expected = "a.b.c.0 d.e g.h i.j k.l m.n o.p q.r s.t u.v w.x y.z aa.bb cc.dd ee.ff";
    assert_eq!(dotted(whole_paths_read(source)).join(" "), expected);
    assert_eq!(paths_read("{{ secrets['a b'].c }}"), [("secrets", "a b")]);
}

#[test]
fn a_variable_stands_for_its_path_until_it_is_given_something_else() {
    let source = "{% for line in event.lines %}{% assign tax = line.taxes[0] %}{{ tax.rate }}\
        {% assign tax = tax.rate | abs %}{{ tax.size }}{% endfor %}{% for n in list limit: event.n %}{{ n.a }}{% endfor %}";
    let rate = "event.lines.taxes.0.rate";
    let expected = ["event.lines", "event.lines.taxes.0", rate, rate, "tax.size", "event.n", "n.a"];
    assert_eq!(dotted(resolved_paths_read(source)), expected);
}

#[test]
fn a_mistake_hides_no_path_unless_a_tag_is_left_open() {
    assert_eq!(dotted(whole_paths_read("{% if a.b && c.d %}{{ e.f | shout: g.h }}")), ["a.b", "c.d", "e.f", "g.h"]);
    assert!(paths_read("{{ a.b }} {{ steps.ha").is_empty());
}

#[test]
fn a_step_is_renamed_wherever_it_is_read() {
    for source in [
        "é {{ steps.@.total }}{{steps.@}}",
        "{{ steps.@[steps.@.key] | default: (1..steps.@.n), allow_false: steps.@ }}",
        "{% case steps.@ %}{{ steps.@ }}{% when steps.@ %}{% endcase %}",
        "{% liquid\n # steps.old\n for a in steps.@ limit: steps.@\n echo steps.@\n endfor %}",
        "{% query a, id: steps.@.id %}{{ steps.old }}{% endquery %}",
        "steps.old {{ 'steps.old' }}{% raw %}{{ steps.old }}{% endraw %}{% # steps.old %}",
        "{% comment %}{{ steps.old }}{% endcomment %}{% doc %}{{ steps.old }}{% enddoc %}",
        "{{ event.steps.old }}{{ my-steps.old }}{{ steps.older }}{{ steps[old] }}{{ steps.a.old }}",
    ] {
        assert_eq!(renamed(&source.replace('@', "old"), "new"), source.replace('@', "new"));
    }
}

#[test]
fn a_step_is_renamed_in_a_source_that_is_still_being_typed() {
    for source in [
        "{% if steps.@.ok %}{{ steps.@ | shout: 'steps.old' }}",
        "{% iff steps.@ && steps.@ %}{% endfor %}{{ steps.@. }}{{ steps.@[ }}{{ a..b ).steps.old }}",
        "{{ steps.@ {{ steps.@ }} steps.old {{ steps.@",
        "{{ steps.@ | append: 'steps.old }} steps.old {{ steps.@ }}",
        "{{ steps.@ }}{% raw %}{{ steps.old }}",
        "{{ steps.@ }}{% comment %}{{ steps.old }}",
    ] {
        assert_eq!(renamed(&source.replace('@', "old"), "new"), source.replace('@', "new"));
    }
}

#[test]
fn a_new_id_is_spelled_so_that_it_can_be_read() {
    assert_eq!(renamed("{{ steps[ 'old' ].a }}{{ ['steps'][\"old\"] }}", "b"), "{{ steps.b.a }}{{ ['steps'].b }}");
    assert_eq!(renamed("{{ steps . old.a }}", "1st"), "{{ steps[\"1st\"].a }}");
    assert_eq!(renamed("{{steps.old}}", "b-"), "{{steps[\"b-\"]}}");
    assert_eq!(rename_steps("{{ steps.1st.a }}", |id| Some(format!("the_{id}"))), "{{ steps.the_1st.a }}");
}

#[test]
fn two_steps_can_swap_ids() {
    let other = |id: &str| Some(if id == "a" { "b" } else { "a" }.to_owned());
    assert_eq!(rename_steps("{{ steps.a | plus: steps.b }}", other), "{{ steps.b | plus: steps.a }}");
}
