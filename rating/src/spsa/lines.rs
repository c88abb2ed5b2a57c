//! Parameters as the lines of OpenBench and fishtest.

use super::Parameter;

const FORMS: &str =
    "NAME, int or float, START, MIN, MAX, C_END, R_END; or the same without the type";

/// Reads a parameter from each line that is not blank, a comment after `#`, or a header. A line
/// without a type is an integer's, as in fishtest. Its cells are parted by commas, tabs or semicolons.
pub fn read_parameters(text: &str) -> Result<Vec<Parameter>, String> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let cells = cells(line);
        if cells.is_empty() || parameters.is_empty() && is_header(&cells) {
            continue;
        }
        let parameter = parameter(&cells).map_err(|why| format!("line {number}: {why}"))?;
        if parameters.iter().any(|other| other.name.eq_ignore_ascii_case(&parameter.name)) {
            return Err(format!("line {number}: {:.60} is given twice", parameter.name));
        }
        parameters.push(parameter);
    }
    if parameters.is_empty() {
        return Err(format!("there is no parameter; a line is {FORMS}"));
    }
    Ok(parameters)
}

/// Writes each in the form that it was read in, with its value in place of its start.
pub fn write_parameters(parameters: &[Parameter]) -> String {
    let line = |parameter: &Parameter| {
        let Parameter { name, value, min, max, c_end, r_end, .. } = parameter;
        let scale = if parameter.is_integer { 1.0 } else { 1e6 };
        // Adding zero turns a negative zero into a plain one.
        let value = ((value * scale).round() / scale).clamp(*min, *max) + 0.0;
        let kind = match (parameter.is_typed, parameter.is_integer) {
            (false, _) => "",
            (true, true) => "int, ",
            (true, false) => "float, ",
        };
        format!("{name}, {kind}{value}, {min}, {max}, {c_end}, {r_end}\n")
    };
    parameters.iter().map(line).collect()
}

/// Where commas do not part the cells, they are decimal points.
fn cells(line: &str) -> Vec<String> {
    let line = line.split('#').next().unwrap_or_default().trim();
    let has_enough = |separator: &char| line.matches(*separator).count() >= 5;
    let has_commas_too = line.contains(",\t");
    let separator = [';', '\t'].into_iter().find(has_enough).filter(|_| !has_commas_too);
    let cell = |cell: &str| cell.trim().trim_matches('"').trim().replace(',', ".");
    let mut cells: Vec<_> = line.split(separator.unwrap_or(',')).map(cell).collect();
    while cells.last().is_some_and(String::is_empty) {
        cells.pop();
    }
    cells
}

fn is_header(cells: &[String]) -> bool {
    cells.len() >= 6 && cells.iter().all(|cell| cell.parse::<f64>().is_err())
}

fn parameter(cells: &[String]) -> Result<Parameter, String> {
    let kind = cells.get(1).map(|cell| cell.to_ascii_lowercase()).unwrap_or_default();
    let is_typed = ["int", "float"].contains(&kind.as_str());
    let numbers = cells.get(1 + usize::from(is_typed)..).unwrap_or_default();
    let Ok(numbers) = <&[String; 5]>::try_from(numbers) else {
        return Err(format!("expected {FORMS}"));
    };
    let read = |cell: &String| cell.parse().map_err(|_| format!("{cell:.40?} is not a number"));
    let [value, min, max, c_end, r_end] = numbers.each_ref().map(read);
    let parameter = Parameter {
        name: cells[0].clone(),
        is_integer: kind != "float",
        is_typed,
        value: value?,
        min: min?,
        max: max?,
        c_end: c_end?,
        r_end: r_end?,
    };
    if parameter.name.is_empty() {
        return Err("the parameter has no name".into());
    }
    parameter.check().map(|()| parameter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_written_in_the_form_that_it_was_read_in() {
        let text = "Lmr Base, float, 0.75, 0.1, 2, 0.05, 0.002\nRfp, int, 80, 20, 150, 6.5, 0.002\n\
                    Razor, 300, 0, 600, 30, 0.002\n";
        let mut parameters = read_parameters(text).unwrap();
        assert_eq!(write_parameters(&parameters), text);
        parameters.iter_mut().for_each(|parameter| parameter.value += 0.6);
        let starts: Vec<_> = read_parameters(&write_parameters(&parameters))
            .unwrap()
            .iter()
            .map(|parameter| parameter.value)
            .collect();
        assert_eq!(starts, [1.35, 81.0, 301.0]);
    }

    #[test]
    fn a_line_reads_the_same_however_it_was_saved() {
        let clean = read_parameters("Rfp, int, 80, 20, 150, 6.5, 0.002").unwrap();
        for text in [
            "name,type,start,min,max,c_end,r_end\n\n\"Rfp\",INT,80.0,20,150,6.5,2e-3,,\n",
            "# margins\nRfp;int;80;20;150;6,5;0,002",
            "Rfp\tint\t80\t20\t150\t6.5\t0.002  # was 75",
            "Rfp,\tint,\t80,\t20,\t150,\t6.5,\t0.002",
        ] {
            assert_eq!(read_parameters(text), Ok(clean.clone()), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            ("", "no parameter"),
            ("A, 1, 0, 2, 1, 1\nB, int, 1, 0, 2, 1", "line 2: expected NAME"),
            ("A, int, 1, 0, 2, 1, x", "\"x\" is not a number"),
            ("A, int, 3, 0, 2, 1, 1", "starts at 3"),
            ("A, 0.5, 0.1, 0.9, 0.1, 1", "is an integer"),
            ("A, float, 1, 0, inf, 1, 1", "not finite"),
            ("A, float, 1, 0, 2, 0, 1", "above 0"),
            ("A, 1, 0, 2, 1, 1\na, 1, 0, 2, 1, 1", "given twice"),
        ] {
            let error = read_parameters(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
